#include "harness/cli/fault/minimise.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/base/folder.h"
#include "harness/base/memory.h"
#include "harness/cli/fault/account.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/calls/python_host.h"
#include "harness/engine/cases/shrink.h"
#include "harness/engine/compiled/build.h"
#include "harness/engine/workers/interrupt.h"

/* An attempt may cost a new worker, and a library such as PyTorch takes seconds to load. */
static const double MOST_SECONDS = 10, MOST_SECONDS_IN_PYTHON = 60;

typedef struct retrial {
    supervisor supervisor;
    const fault_report *original;
    outcome latest;
    double deadline;
} retrial;

static attempt try_again(void *context, const test_case *c) {
    retrial *r = context;
    if (monotonic_seconds() > r->deadline ||
        supervisor_run_one(&r->supervisor, c, r->original->outcome.variant, &r->latest).code != CVP_OK)
        return ATTEMPT_GIVE_UP;
    return r->latest.verdict == r->original->outcome.verdict ? ATTEMPT_FAILED : ATTEMPT_PASSED;
}

/* Runs the retrial's own case in a fresh worker, as the printed command would. */
static cvp_status try_alone(const run_plan *plan, retrial *r, attempt *result) {
    r->supervisor = (supervisor){0};
    CVP_TRY(supervisor_start(&r->supervisor, plan));
    *result = try_again(r, &r->original->c);
    supervisor_stop(&r->supervisor);
    return cvp_ok();
}

/* The source as it was compiled, since the fault will be mended in the file itself. */
static cvp_status save_source(const run_plan *plan, const char *folder) {
    if (!*plan->builds[0])
        return cvp_ok();
    char *from = format_text("%s" BUILD_SOURCE_ENDING, plan->builds[0]);
    char *to = format_text("%s/source%s", folder, strrchr(plan->backends[0], '.'));
    const cvp_status status = copy_file(from, to);
    free(to);
    free(from);
    return status;
}

static double most_seconds(void) {
    return python_is_host() ? MOST_SECONDS_IN_PYTHON : MOST_SECONDS;
}

static cvp_status shrink(const run_plan *plan, const fault_report *fault, test_case *small) {
    *small = fault->c;
    if (fault->outcome.verdict == VERDICT_TIMEOUT) /* each attempt would take as long */
        return cvp_ok();
    retrial r = {.original = fault};
    CVP_TRY(supervisor_start(&r.supervisor, plan));
    r.deadline = monotonic_seconds() + most_seconds();
    *small = shrink_case(&fault->c, try_again, &r);
    supervisor_stop(&r.supervisor);
    return cvp_ok();
}

/* In a fresh worker, which saves the matrices. */
static cvp_status confirm(run_plan plan, const char *folder, fault_report *small, bool *recurred) {
    CVP_TRY(make_folder(folder));
    CVP_TRY(save_source(&plan, folder));
    append_text(plan.evidence, sizeof plan.evidence, "%s", folder);
    retrial r = {.original = small, .deadline = HUGE_VAL};
    attempt result = ATTEMPT_GIVE_UP;
    CVP_TRY(try_alone(&plan, &r, &result));
    *recurred = result == ATTEMPT_FAILED;
    if (*recurred)
        small->outcome = r.latest;
    return interruption();
}

/* One worker serves all attempts. If a failure spoilt it for the later ones, the smallest case does not fail alone, and
 * the search is made again with a new worker after each failure. */
static cvp_status shrink_and_save(const session *s, const fault_report *fault, const char *draft, const char *folder) {
    run_plan plan = s->supervisor.plan;
    plan.mode = fault->mode;
    plan.outlives_failures = fault->outcome.verdict == VERDICT_FAIL && !backend_is_built_in(plan.backends[0]);
    fault_report small = *fault;
    bool recurred = false;
    CVP_TRY(shrink(&plan, fault, &small.c));
    CVP_TRY(confirm(plan, draft, &small, &recurred));
    if (!recurred && plan.outlives_failures) {
        plan.outlives_failures = false;
        remove_tree(draft);
        CVP_TRY(shrink(&plan, fault, &small.c));
        CVP_TRY(confirm(plan, draft, &small, &recurred));
    }
    return write_account(s, draft, folder, fault, &small, recurred);
}

static bool holds_fault(const char *folder, const fault_report *fault) {
    char *path = format_text("%s/fault.txt", folder),
         *mark = format_text("found in: %s\n", case_format(&fault->c).text);
    const bool holds = file_has_mark(path, mark);
    free(mark);
    free(path);
    return holds;
}

/* NULL if the run saved the fault before it was resumed. Any other folder that is there already is not this run's. */
static char *vacant_folder(const session *s, const fault_report *fault, int64_t number) {
    for (;; number++) {
        char *folder = format_text("%s/faults/%" PRId64 "-%s", s->record.folder, number, fault->c.suite->name);
        struct stat found;
        if (lstat(folder, &found) != 0)
            return folder;
        const bool is_saved = s->record.file.continues && holds_fault(folder, fault);
        if (is_saved)
            printf("saved before: %s\n", folder);
        free(folder);
        if (is_saved)
            return NULL;
    }
}

static cvp_status move_draft(const session *s, const char *draft, const char *folder) {
    char *parent = format_text("%s/faults", s->record.folder);
    const cvp_status made = make_folder(parent);
    free(parent);
    CVP_TRY(made);
    return rename(draft, folder) == 0 ? cvp_ok() : io_failure("write", folder);
}

/* The folder gets its name once it is whole, so a kill leaves no half of one. */
cvp_status minimise_fault(const session *s, const fault_report *fault, int64_t number) {
    char *folder = vacant_folder(s, fault, number), *draft = format_text("%s/.fault-draft", s->record.folder);
    remove_tree(draft);
    cvp_status status = folder ? shrink_and_save(s, fault, draft, folder) : cvp_ok();
    if (folder && status.code == CVP_OK)
        status = move_draft(s, draft, folder);
    remove_tree(draft);
    free(draft);
    free(folder);
    /* Every case has its verdict by now, so an interruption costs the run only this extra. */
    return is_interrupted() ? cvp_ok() : status;
}
