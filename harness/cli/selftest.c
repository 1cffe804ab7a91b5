/* Tests the tester: the reference against outside results, then the suite against planted faults. */
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/suggest.h"
#include "harness/cli/common/choose.h"
#include "harness/cli/common/session.h"
#include "harness/cli/hunt.h"
#include "harness/engine/calls/mode.h"
#include "harness/engine/cases/distinct.h"
#include "harness/engine/cases/param.h"

typedef struct selftest {
    const options *options;
    run_plan plan;
    case_list quick, huge, timed;
    shard part; /* of the selected faults, which are dealt out in turn */
    bool runs_quick, runs_huge;
    cvp_status device; /* why device faults cannot run, once one has tried */
    int64_t planted, caught, disagreements;
} selftest;

static bool filter_selects(const char *filter, const fault *f) {
    return strcmp(filter, f->subject->routine) == 0 || strcmp(filter, fault_class_name(f->kind)) == 0 ||
           fnmatch(filter, f->name, 0) == 0;
}

static bool is_selected(const options *o, const fault *f) {
    bool selected = o->word_count == 0;
    for (int32_t i = 0; i < o->word_count; i++)
        selected |= filter_selects(o->words[i], f);
    return selected;
}

static cvp_status check_filters(const options *o) {
    for (int32_t i = 0; i < o->word_count; i++) {
        suggestion near = {.typed = o->words[i]};
        int32_t index = 0;
        for (; fault_at(index) && !filter_selects(o->words[i], fault_at(index)); index++) {
            suggest(&near, fault_at(index)->subject->routine);
            suggest(&near, fault_class_name(fault_at(index)->kind));
            suggest(&near, fault_at(index)->name);
        }
        if (!fault_at(index))
            return cvp_fail(CVP_BAD_ARGUMENT, "'%s' matches no planted fault's name, routine or class%s", o->words[i],
                            near.hint);
    }
    return cvp_ok();
}

/* The written cases come first, since they are few and catch most faults. */
static cvp_status list_cases(const options *o, grid_kind kind, case_list *cases) {
    selection wanted = {
        .kind = kind, .fixed = o->given[OPTION_FIX], .seed = (uint32_t)option_number(o, OPTION_SEED, 0)};
    distinct_cases all = {0};
    cvp_status status = check_fixed_keys(&wanted);
    for (int32_t round = 0; round < 2 && status.code == CVP_OK; round++) {
        case_list part;
        wanted.written_only = round == 0;
        status = select_cases(&wanted, &part);
        sort_smallest_first(&part);
        distinct_take(&all, part);
    }
    *cases = distinct_close(&all);
    return status;
}

static cvp_status prepare(selftest *t) {
    const options *o = t->options;
    enum { QUICK, HUGE_ONLY, ALL };
    static const char *const levels[] = {[QUICK] = "quick", [HUGE_ONLY] = "huge", [ALL] = "all", NULL};
    int32_t level = QUICK;
    CVP_TRY(choice_parse(option_name(OPTION_LEVEL), levels, option_text(o, OPTION_LEVEL, levels[QUICK]), &level));
    t->runs_quick = level != HUGE_ONLY;
    t->runs_huge = level != QUICK;
    forbid_blocking_launches();
    CVP_TRY(check_filters(o));
    CVP_TRY(choose_shard(o, &t->part));
    CVP_TRY(session_plan(o, &(session_kind){.variants = "*"}, &t->plan));
    CVP_TRY(list_cases(o, GRID_QUICK, &t->quick));
    CVP_TRY(list_cases(o, GRID_BENCH, &t->timed));
    return t->runs_huge ? list_cases(o, GRID_HUGE, &t->huge) : cvp_ok();
}

/* Without filters all routines are, and otherwise those that a filter names. */
static bool is_named(const options *o, const suite *routine) {
    bool named = o->word_count == 0;
    for (int32_t i = 0; i < o->word_count; i++)
        named |= strcmp(o->words[i], routine->name) == 0;
    return named;
}

static cvp_status compare_with_outside(selftest *t) {
    supervisor reference;
    CVP_TRY(start_backend(&reference, &t->plan, "", cvp_ref_backend()->name));
    int64_t compared = 0;
    for (const test_case *c = t->quick.cases; c < t->quick.cases + t->quick.count; c++) {
        if (!is_named(t->options, c->suite) || !c->suite->has_outside_result || !c->suite->has_outside_result(c))
            continue;
        outcome result;
        CVP_TRY(supervisor_run_one(&reference, c, NULL, &result));
        compared++;
        if (result.verdict != VERDICT_PASS) {
            t->disagreements++;
            printf("%s: %s (ref)\n  %s\n", verdict_name(result.verdict), case_format(c).text, result.finding.detail);
        }
    }
    if (compared > 0)
        printf("The reference agrees with outside results in %" PRId64 " of %" PRId64 " cases.\n\n",
               compared - t->disagreements, compared);
    return supervisor_stop(&reference);
}

static void print_fault(const char *outcome_word, const fault *f) {
    printf("%s: %s (%s): %s\n", outcome_word, f->name, fault_class_name(f->kind), f->description);
}

static void print_hunt(const fault *f, const hunt *found) {
    print_fault(found->catcher ? "caught" : "ESCAPED", f);
    if (found->catcher)
        printf("  by %s, after", case_format(found->catcher).text);
    printf("%s %" PRId64 " passed", found->catcher ? "" : " ", found->passed);
    if (found->unsupported > 0 && !found->catcher)
        printf(", %" PRId64 " were unsupported", found->unsupported);
    if (found->skipped > 0)
        printf(", %" PRId64 " were skipped", found->skipped);
    if (found->void_failures > 0)
        printf(", %" PRId64 " failed without the fault too", found->void_failures);
    putchar('\n');
    if (found->result.verdict != VERDICT_PASS)
        printf("  %s: %s\n", verdict_name(found->result.verdict), found->result.finding.detail);
}

/* NULL if it can run. */
static const char *obstacle_to(const selftest *t, const fault *f) {
    if (f->needs_huge ? !t->runs_huge : !t->runs_quick)
        return f->needs_huge ? "it needs --level huge or all" : "it needs --level quick or all";
    return f->on_device && t->device.code != CVP_OK ? t->device.message : NULL;
}

static const case_list *cases_for(const selftest *t, const fault *f) {
    if (f->is_timed)
        return &t->timed;
    return f->needs_huge ? &t->huge : &t->quick;
}

static cvp_status test_fault(selftest *t, const fault *f) {
    hunt found = {0};
    if (!obstacle_to(t, f)) {
        const cvp_status status = hunt_fault(&t->plan, f, cases_for(t, f), &found);
        const bool is_optional = !t->options->given[OPTION_REQUIRE_GPU] && !t->options->given[OPTION_DEVICE];
        if (status.code == CVP_NO_DEVICE && is_optional)
            t->device = status;
        else
            CVP_TRY(status);
    }
    if (obstacle_to(t, f)) {
        print_fault("not run", f);
        printf("  %s\n", obstacle_to(t, f));
        return cvp_ok();
    }
    print_hunt(f, &found);
    t->planted++;
    t->caught += found.catcher != NULL;
    return cvp_ok();
}

static cvp_status conduct(selftest *t) {
    CVP_TRY(prepare(t));
    if (t->runs_quick)
        CVP_TRY(compare_with_outside(t));
    for (int32_t i = 0, dealt = 0; fault_at(i); i++) {
        if (is_selected(t->options, fault_at(i)) && dealt++ % t->part.count == t->part.index)
            CVP_TRY(test_fault(t, fault_at(i)));
        fflush(stdout);
    }
    if (t->part.count > 1)
        printf("\nThis is only shard %d/%d of the faults.\n", t->part.index, t->part.count);
    if (t->planted == 0)
        return cvp_fail(CVP_IO_ERROR, "no planted fault could be run");
    if (t->disagreements > 0)
        printf("\nThe reference disagrees with outside results: see the first lines.");
    printf("\n%" PRId64 "/%" PRId64 " faults caught\n", t->caught, t->planted);
    return cvp_ok();
}

static exit_code run(const options *o) {
    selftest t = {.options = o};
    const exit_code code = conclude(conduct(&t));
    free(t.quick.cases);
    free(t.huge.cases);
    free(t.timed.cases);
    return t.caught < t.planted || t.disagreements > 0 ? EXIT_FAULT : code;
}

const command selftest_command = {
    .name = "selftest",
    .operands = " [FILTER...]",
    .summary = "Check the reference against outside results, and the suite against planted faults",
    .details = "A filter is a routine, a class of faults, or a glob over faults' names, such as '*-tie*'.\n"
               "Device faults are added where there is a GPU. `check --backend planted:NAME` runs one fault.\n",
    .takes = TAKES(OPTION_LEVEL) | TAKES(OPTION_FIX) | TAKES(OPTION_SEED) | TAKES(OPTION_SHARD) | TAKES(OPTION_DEVICE) |
             TAKES(OPTION_TIMEOUT) | TAKES(OPTION_REQUIRE_GPU),
    .help = {[OPTION_LEVEL] = "quick (the default), huge (the few faults that need a huge case, and 18 GB), or all",
             [OPTION_OUT] = WRITES_NO_FILES},
    .run = run,
};
