/* Runs the failing cases of a check again, each alone in a fresh worker, to tell steady faults from flaky ones. */
#ifndef HARNESS_CLI_FAULT_REPEAT_H
#define HARNESS_CLI_FAULT_REPEAT_H

#include "harness/cli/common/session.h"

/* Starts zeroed. */
typedef struct failure_list {
    struct failure *items; /* in the table's order, until they are repeated */
    int64_t count, of_routine[ROUTINE_COUNT];
} failure_list;

void failures_add(failure_list *list, const result_row *row, int32_t mode);

/* Writes what it finds into the session's table, which it closes, and sums that up. */
cvp_status failures_repeat(failure_list *list, session *s);

/* Of the table's row with that number. */
repeat_tally repeats_of(const failure_list *list, int64_t row);

void failures_free(failure_list *list);

#endif
