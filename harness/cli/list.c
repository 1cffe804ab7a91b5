#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/types.h"
#include "core/dispatch/choice.h"
#include "harness/cli/common/choose.h"
#include "harness/cli/common/loading.h"
#include "harness/cli/common/run_inputs.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/calls/user_table.h"
#include "harness/engine/cases/param.h"

static void describe_param(const param *p) {
    printf("  %-10s %s%s\n  %-10s %s", p->key, p->help ? p->help : "", run_takes(p) ? "" : " (not for `run`)", "",
           param_range(p).text);
    printf("%s%s\n", p->fallback ? "; default " : "", p->fallback ? p->fallback : "");
}

/* Of a list of types, those that the contract takes. */
static void describe_types(const param *p, const cvp_contract *contract) {
    const char *taken[CVP_U32 + 1] = {0}, **next = taken;
    for (const char *const *name = p->choices; *name; name++)
        if (contract->fields[0].types & CVP_BIT(cvp_type_named(*name)))
            *next++ = *name;
    param narrowed = *p;
    narrowed.choices = taken;
    describe_param(&narrowed);
}

static void describe(const suite *routine) {
    printf("%s: %s\n", routine->name, routine->summary);
    for (const param *p = routine->params; p->key; p++)
        if (strcmp(p->key, TYPE_KEY) == 0)
            describe_types(p, routine->contract);
        else
            describe_param(p);
    for (const param *const *p = common_params; *p; p++)
        describe_param(*p);
    fputs("  Files for `run`:", stdout);
    for (const cvp_field *field = routine->contract->fields; field->name; field++)
        if (cvp_is_input(field))
            printf(" %s", field->name);
    puts("\n");
}

static cvp_status list_routines(const options *o) {
    CVP_TRY(
        allow_only(o, TAKES(OPTION_ROUTINES) | TAKES(OPTION_PARAMS), "a list of routines or parameters has no cases"));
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
    CVP_TRY(
        allow_only(o, SELECTING_OPTIONS | TAKES(OPTION_FOR), "without --explain, list asks no dispatch table or card"));
    case_list list;
    CVP_TRY(choose_cases(o, option_text(o, OPTION_FOR, "check"), &list));
    for (int64_t i = 0; i < list.count; i++)
        puts(case_format(&list.cases[i]).text);
    free(list.cases);
    return cvp_ok();
}

static cvp_status choose_card(const options *o, cvp_card *card) {
    if (o->given[OPTION_ARCH] && o->given[OPTION_DEVICE])
        return cvp_fail(CVP_BAD_ARGUMENT, "give --arch or --device, not both");
    if (!o->given[OPTION_ARCH]) {
        const cvp_status status = cvp_card_of_device((int32_t)option_number(o, OPTION_DEVICE, 0), card);
        if (status.code != CVP_NO_DEVICE || o->given[OPTION_DEVICE])
            return status;
    }
    return cvp_card_of_architecture((int32_t)option_number(o, OPTION_ARCH, 90), card);
}

static void explain(const cvp_dispatch *dispatch, const test_case *c) {
    const cvp_features features = case_features(c);
    const cvp_choice choice = cvp_choose(dispatch, &features, NULL);
    printf("%s: ", case_format(c).text);
    if (choice.rule)
        printf("%s, by %s'%s', line %" PRId64 " (%s)\n", choice.variant,
               choice.origin == CVP_FROM_BUILT_IN ? "the built-in table " : "", choice.rule->source, choice.rule->line,
               choice.rule->condition);
    else if (*choice.variant)
        printf("%s, by default\n", choice.variant);
    else
        puts("the routine has no variants");
}

static cvp_status explain_cases(const options *o, const cvp_table *user) {
    cvp_dispatch dispatch = {.user = user};
    CVP_TRY(choose_card(o, &dispatch.card));
    cvp_table *built_in = NULL;
    CVP_TRY(cvp_built_in_table(dispatch.card.architecture, &built_in));
    dispatch.built_in = built_in;
    case_list list;
    const cvp_status status = choose_cases(o, option_text(o, OPTION_FOR, "check"), &list);
    if (status.code == CVP_OK) {
        printf("For the gpu backend on sm_%d with %d multiprocessors and %d KiB of shared memory a block:\n",
               dispatch.card.architecture, dispatch.card.multiprocessors, dispatch.card.shared_bytes_per_block >> 10);
        for (int64_t i = 0; i < list.count; i++)
            explain(&dispatch, &list.cases[i]);
        free(list.cases);
    }
    cvp_table_free(built_in);
    return status;
}

/* Whether a variant takes a call shows only in a run, so each rule that fits is named. */
static void explain_by_table(const options *o, const cvp_backend *backend, const cvp_table *table, const test_case *c) {
    const cvp_features features = case_features(c);
    printf("%s: ", case_format(c).text);
    if (!backend_routine(backend, c->suite->name).run) {
        puts("the backend lacks the routine");
        return;
    }
    const cvp_rule *rule = cvp_table_next(table, &features, NULL);
    for (; rule && strcmp(rule->variant, AUTO_VARIANT) != 0; rule = cvp_table_next(table, &features, rule))
        printf("%s, by '%s', line %" PRId64 " (%s); else ", rule->variant, rule->source, rule->line, rule->condition);
    printf("%s, by default\n", o->tuned.count > 0 ? tunables_variant(&o->tuned, 0).text : "its own choice");
}

static cvp_status list_other_choices(const options *o, const cvp_backend *backend) {
    CVP_TRY(allow_only(o, ~TAKES(OPTION_ARCH), "only the gpu backend's choice depends on the card"));
    user_table table;
    CVP_TRY(user_table_read(backend, o->given[OPTION_TABLE], &table));
    case_list list;
    const cvp_status status = choose_cases(o, option_text(o, OPTION_FOR, "check"), &list);
    if (status.code == CVP_OK) {
        printf("For the backend %s:\n", backend->name);
        for (int64_t i = 0; i < list.count; i++)
            explain_by_table(o, backend, table.rules, &list.cases[i]);
        free(list.cases);
    }
    cvp_table_free(table.rules);
    return status;
}

static cvp_status list_choices(const options *o) {
    cvp_backend backend;
    CVP_TRY(load_here(o, option_text(o, OPTION_BACKEND, "gpu"), &backend));
    if (!is_gpu_backend(&backend))
        return list_other_choices(o, &backend);
    user_table table;
    CVP_TRY(user_table_read(cvp_gpu_backend(), o->given[OPTION_TABLE], &table));
    const cvp_status status = explain_cases(o, table.rules);
    cvp_table_free(table.rules);
    return status;
}

static exit_code run(const options *o) {
    if (o->given[OPTION_ROUTINES] || o->given[OPTION_PARAMS])
        return conclude(list_routines(o));
    return conclude(o->given[OPTION_EXPLAIN] ? list_choices(o) : list_cases(o));
}

const command list_command = {
    .name = "list",
    .operands = " [FILTER...]",
    .summary = "Print case ids, routines or parameters",
    .details = FILTER_HELP,
    .takes = SELECTING_OPTIONS | LOADING_OPTIONS | TAKES(OPTION_FOR) | TAKES(OPTION_ROUTINES) | TAKES(OPTION_PARAMS) |
             TAKES(OPTION_EXPLAIN) | TAKES(OPTION_TABLE) | TAKES(OPTION_ARCH) | TAKES(OPTION_DEVICE),
    .help = {[OPTION_LEVEL] = "a level of the command named by --for, whose default it has too",
             [OPTION_TABLE] = "explain with this dispatch table",
             [OPTION_BACKEND] = "explain for this backend (default: gpu)",
             [OPTION_DEVICE] = "explain for this CUDA device (default 0)",
             [OPTION_OUT] = WRITES_NO_FILES},
    .run = run,
};
