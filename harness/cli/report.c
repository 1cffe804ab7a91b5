#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/cli/common/display.h"
#include "harness/cli/common/options.h"
#include "harness/engine/workers/interrupt.h"
#include "harness/report/site.h"

static void print_outcome(const site *s, const char *folder) {
    for (int32_t i = 0; i < s->history.left_out_count; i++)
        printf("Left out %s: %s\n", s->history.left_out[i].name, s->history.left_out[i].reason);
    const page *undrawn = NULL;
    for (const page *p = s->pages; p < s->pages + s->count; p++) {
        const bool shows_scope = !p->is_foreign && p->verdict.outcome == RUN_PASSED;
        print_line(stdout, "%s: %s%s%s", page_machine(p),
                   p->is_foreign ? "recorded elsewhere, and shown on a page of its own" : verdict_of(p).headline,
                   shows_scope ? "; " : "", shows_scope ? scope_text(&p->verdict.scope).text : "");
        undrawn = p->drawing.code != CVP_OK ? p : undrawn;
    }
    if (undrawn)
        printf("Not drawn: %s\n", undrawn->drawing.message);
    printf("The report is %s/index.html\n", folder);
}

static cvp_status write_report(const options *o, site *s) {
    /* A history's readers pass over names that start with a dot. */
    char *folder = o->given[OPTION_OUT] ? format_text("%s", o->given[OPTION_OUT])
                   : s->is_of_history   ? format_text("%s/.report", o->words[0])
                                        : format_text("%s/report", s->pages[0].run.folder);
    interrupts_catch(); /* so that no page is left half written */
    cvp_status status = site_write(s, folder);
    if (status.code == CVP_OK && is_interrupted())
        status = cvp_fail(CVP_IO_ERROR, "interrupted; the report in '%s' may lack plots", folder);
    if (status.code == CVP_OK)
        print_outcome(s, folder);
    free(folder);
    return status;
}

static exit_code run(const options *o) {
    if (o->word_count < 1 || o->word_count > 2)
        return conclude(cvp_fail(CVP_BAD_ARGUMENT, "report takes a run or a history; see `cvparity report --help`"));
    const char *commit_url = o->given[OPTION_COMMIT_URL];
    if (commit_url && strstr(commit_url, "https://") != commit_url && strstr(commit_url, "http://") != commit_url)
        return conclude(cvp_fail(CVP_BAD_ARGUMENT, "--commit-url must start with https:// or http://"));
    const site_request request = {.source = o->words[0],
                                  .baseline = o->given[OPTION_BASELINE],
                                  .history = o->given[OPTION_HISTORY],
                                  .foreign = o->word_count == 2 ? o->words[1] : NULL,
                                  .commit_url = commit_url,
                                  .noise = option_number(o, OPTION_NOISE, 0) / 100};
    site s;
    cvp_status status = site_read(&request, &s);
    if (status.code == CVP_OK)
        status = write_report(o, &s);
    site_free(&s);
    return conclude(status);
}

const command report_command = {
    .name = "report",
    .operands = " RUN|HISTORY [ELSEWHERE]",
    .summary = "Write a static site about a run or a history",
    .details = "Writes index.html and " REPORT_FILES "/.\n"
               "A history gets a page per card and per night; the index is the worst card's.\n"
               "ELSEWHERE is a run from another machine, such as results/h100; it gets a page of its own,\n"
               "labelled so. The plots need gnuplot.\n"
               "Exits with 0 once the report is written, whatever it says.\n",
    .takes = TAKES(OPTION_BASELINE) | TAKES(OPTION_HISTORY) | TAKES(OPTION_NOISE) | TAKES(OPTION_COMMIT_URL),
    .help = {[OPTION_OUT] = "the folder for the site (default: RUN/report or HISTORY/.report)"},
    .run = run,
};
