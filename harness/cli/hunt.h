/* Runs ordinary cases on a backend with a planted fault, until one catches it. */
#ifndef HARNESS_CLI_HUNT_H
#define HARNESS_CLI_HUNT_H

#include "faults/table.h"
#include "harness/engine/cases/select.h"
#include "harness/engine/workers/supervisor.h"

typedef struct hunt {
    const test_case *catcher; /* NULL if the fault escaped */
    outcome result;           /* of the catcher, or else of the last case that neither passed nor counted */
    int64_t passed;           /* cases before that */
    int64_t void_failures;    /* cases that failed without the fault too */
    int64_t skipped, unsupported;
} hunt;

/* By the suites' estimates; cases of one size keep their order. */
void sort_smallest_first(case_list *list);

/* Starts a worker with the plan and that one backend. */
cvp_status start_backend(supervisor *s, const run_plan *plan, const char *prefix, const char *name);

/* Tries those of the cases that belong to the fault's routine, in their order. */
cvp_status hunt_fault(const run_plan *plan, const fault *f, const case_list *cases, hunt *found);

#endif
