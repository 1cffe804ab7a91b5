/* The endless, seeded sequence of cases that `soak` and `check --minutes` run. */
#ifndef HARNESS_ENGINE_CASES_FRESH_H
#define HARNESS_ENGINE_CASES_FRESH_H

#include "harness/engine/cases/select.h"

typedef enum fresh_aim {
    AIM_AT_FAULTS, /* many cheap cases, and some drills */
    AIM_AT_LOAD    /* mostly those that fill a card */
} fresh_aim;

typedef struct fresh_cases {
    fresh_aim aim;
    uint32_t seed;
    struct fresh_source *sources;
    int64_t count;
} fresh_cases;

/* Cases are drawn for a routine's name or a glob. A whole id stays as it is, except that it gets other data when the
 * aim is faults. The filters must outlive the sequence. Close it whatever this returns. */
cvp_status fresh_open(fresh_cases *f, const selection *wanted, fresh_aim aim, uint32_t seed);

/* Drops the routines whose bit, by their place in all_suites, is clear. False if nothing is left. */
bool fresh_keep(fresh_cases *f, uint64_t suites);

/* From now on, most of the routine's cases lie in this domain or in others that are added so. */
void fresh_favour(fresh_cases *f, const domain *within);

test_case fresh_case(const fresh_cases *f, int64_t index);

void fresh_close(fresh_cases *f);

/* From the clock and the process. */
uint32_t fresh_seed(void);

#endif
