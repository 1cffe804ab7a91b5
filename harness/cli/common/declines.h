/* Why a backend took no case of a routine. */
#ifndef HARNESS_CLI_COMMON_DECLINES_H
#define HARNESS_CLI_COMMON_DECLINES_H

#include "harness/engine/cases/suite.h"
#include "harness/engine/workers/supervisor.h"

/* Starts zeroed. */
typedef struct declines {
    bool was_taken[ROUTINE_COUNT];
    finding first[ROUTINE_COUNT]; /* the reason; its detail is empty if there is none */
} declines;

/* Outcomes of peers are ignored. */
void declines_add(declines *d, const test_case *c, const outcome *result);

/* Prints the reasons that leave a run incomplete: all if no case was taken, and else those of the routines that the
 * filters name. */
void declines_print(const declines *d, const supervisor *runner, const char *const *filters, int64_t filter_count);

#endif
