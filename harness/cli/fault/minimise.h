/* What `check` does about a fault once the run is over: shrinks its case, and saves the matrices. */
#ifndef HARNESS_CLI_FAULT_MINIMISE_H
#define HARNESS_CLI_FAULT_MINIMISE_H

#include "harness/cli/common/session.h"

typedef struct fault_report {
    test_case c;
    outcome outcome;
    int32_t mode;
    int64_t row; /* in check.csv */
    repeat_tally again;
} fault_report;

/* Writes FOLDER/faults/NUMBER-ROUTINE/, and says what it found. */
cvp_status minimise_fault(const session *s, const fault_report *fault, int64_t number);

#endif
