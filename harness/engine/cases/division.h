/* How `cvparity run` does a long call, or one too large for the backend's memory, as several calls of the routine. */
#ifndef HARNESS_ENGINE_CASES_DIVISION_H
#define HARNESS_ENGINE_CASES_DIVISION_H

#include "harness/base/finding.h"
#include "harness/engine/cases/problem.h"
#include "harness/formats/outputs.h"

/* Of the backend's memory, and roughly of its time. */
typedef struct effort {
    double bytes, operations;
} effort;

typedef struct call_part {
    const problem *problem; /* with its outputs; NULL once all is done */
    effort size;
    int64_t done, amount, total; /* before it, in it and in the whole, in the division's unit */
} call_part;

typedef struct division {
    const char *unit; /* in the plural */
    /* Validates the call, whose outputs have no memory. Close the state if this sets it. */
    cvp_status (*open)(const problem *whole, void **state);
    /* The next part, within `most` unless its amount is 1. It replaces one that was not taken. */
    cvp_status (*next)(void *state, effort most, call_part *part);
    /* Keeps the results of that part, or objects to ones that make no sense. */
    cvp_status (*take)(void *state, const cvp_mat *got, finding *f);
    /* As a suite's, for all parts together. */
    cvp_status (*save)(const void *state, output_files *out);
    void (*remark)(const void *state);
    void (*close)(void *state);
} division;

#endif
