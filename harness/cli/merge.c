#include "harness/results/merge/merge.h"

#include <stdlib.h>

#include "harness/cli/common/display.h"
#include "harness/cli/common/options.h"
#include "harness/results/results.h"

static exit_code summarise(const merger *m, const char *folder, const run_verdict *judged) {
    printf("Merged into %s\n", folder);
    for (const merged_command *c = m->commands; c < m->commands + MERGED_COMMANDS; c++) {
        for (int32_t i = 0; i < c->attempt_count; i++)
            print_line(stdout, "The faults of an earlier attempt count: %s", c->attempts[i].run.folder);
        if (c->count > 0)
            printf("%s, %d shard%s: %s\n", c->name, c->count, c->count == 1 ? "" : "s",
                   table_tally(judged, table_of_command(c->name)).text);
    }
    return announce(judged);
}

static exit_code run(const options *o) {
    if (o->word_count == 0)
        return conclude(cvp_fail(CVP_BAD_ARGUMENT, "merge needs the folders of the shards"));
    merger m;
    char *folder = NULL;
    run_verdict judged;
    cvp_status status = merge_read(&m, o->words, o->word_count);
    if (status.code == CVP_OK)
        status = open_out_folder(o, &folder);
    if (status.code == CVP_OK)
        status = merge_write(&m, folder, &judged);
    const exit_code code = status.code == CVP_OK ? summarise(&m, folder, &judged) : conclude(status);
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
