#include "harness/results/merge/merge.h"

#include <stdlib.h>

#include "harness/cli/common/options.h"
#include "harness/results/results.h"

static exit_code summarise(const merger *m, const char *folder) {
    printf("Merged into %s\n", folder);
    exit_code worst = EXIT_WELL;
    for (const merged_command *c = m->commands; c < m->commands + MERGED_COMMANDS; c++) {
        if (c->count == 0)
            continue;
        printf("%s, %d shard%s: %s\n", c->name, c->count, c->count == 1 ? "" : "s", tally_text(c->verdicts).text);
        const exit_code code = conclude_verdicts(c->verdicts);
        worst = worst == EXIT_FAULT || code == EXIT_WELL ? worst : code;
    }
    return worst;
}

static exit_code run(const options *o) {
    if (o->word_count == 0)
        return conclude(cvp_fail(CVP_BAD_ARGUMENT, "merge needs the folders of the shards"));
    merger m;
    char *folder = NULL;
    cvp_status status = merge_read(&m, o->words, o->word_count);
    if (status.code == CVP_OK)
        status = open_out_folder(o, &folder);
    if (status.code == CVP_OK)
        status = merge_write(&m, folder);
    const exit_code code = status.code == CVP_OK ? summarise(&m, folder) : conclude(status);
    free(folder);
    merge_free(&m);
    return code;
}

const command merge_command = {
    .name = "merge",
    .operands = " RUN...",
    .summary = "Join the shards of a run",
    .details =
        "Each shard of a check, bench or sweep must be there once, finished, and from the same selection,\n"
        "options, build, GPU model and driver. --out must hold no results; the run appears whole or not at all.\n"
        "The exit code is that of the whole run, or 2 if the shards are refused.\n",
    .run = run,
};
