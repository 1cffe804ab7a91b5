#include <stdio.h>
#include <stdlib.h>

#include "harness/cli/choose.h"
#include "harness/engine/param.h"

static void describe(const suite *routine) {
    printf("%s: %s\n", routine->name, routine->summary);
    for (const param *p = routine->params; p->key; p++) {
        printf("  %-10s %s%s\n  %-10s %s", p->key, p->help ? p->help : "",
               p->flags & PARAM_RECIPE ? " (not for `run`)" : "", "", param_range(p).text);
        printf("%s%s\n", p->fallback ? "; default " : "", p->fallback ? p->fallback : "");
    }
    printf("  %-10s contiguous (the default), pitched, or roi: an odd offset and pitch\n"
           "  %-10s draws other data\n  Files for `run`:",
           "layout", "seed");
    for (const char *const *file = routine->files; *file; file++)
        printf(" %s", *file);
    puts("\n");
}

static cvp_status list_routines(const options *o) {
    for (int32_t i = 0; o->word_count ? i < o->word_count : all_suites[i] != NULL; i++) {
        const suite *routine = NULL;
        CVP_TRY(suite_named(o->word_count ? o->words[i] : all_suites[i]->name, &routine));
        if (o->given[OPTION_PARAMS])
            describe(routine);
        else
            puts(routine->name);
    }
    return cvp_ok();
}

static cvp_status list_cases(const options *o) {
    case_list list;
    CVP_TRY(choose_cases(o, option_text(o, OPTION_FOR, "check"), &list));
    for (int64_t i = 0; i < list.count; i++)
        puts(case_format(&list.cases[i]).text);
    free(list.cases);
    return cvp_ok();
}

static exit_code run(const options *o) {
    return conclude(o->given[OPTION_ROUTINES] || o->given[OPTION_PARAMS] ? list_routines(o) : list_cases(o));
}

const command list_command = {
    .name = "list",
    .operands = " [FILTER...]",
    .summary = "Print case ids, routines or parameters",
    .details = FILTER_HELP "Levels and their defaults are those of the command named by --for.\n",
    .takes = SELECTING_OPTIONS | TAKES(OPTION_FOR) | TAKES(OPTION_ROUTINES) | TAKES(OPTION_PARAMS),
    .run = run,
};
