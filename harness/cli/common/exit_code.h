/* How a command ends. */
#ifndef HARNESS_CLI_COMMON_EXIT_CODE_H
#define HARNESS_CLI_COMMON_EXIT_CODE_H

#include "harness/results/verdict/verdict.h"

typedef enum exit_code {
    EXIT_WELL = 0,
    EXIT_FAULT = 1,
    EXIT_WRONG_CALL = 2,
    EXIT_INCOMPLETE = 3,
    EXIT_NO_DEVICE = 77
} exit_code;

/* Prints a failure's message, and gives the exit code for the status. */
exit_code conclude(cvp_status status);

exit_code exit_code_of(const run_verdict *v);

/* Prints the verdict, and gives its exit code. Why a run is incomplete goes to standard error. */
exit_code announce(const run_verdict *v);

#endif
