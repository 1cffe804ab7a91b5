/* How a command ends. */
#ifndef HARNESS_CLI_COMMON_EXIT_CODE_H
#define HARNESS_CLI_COMMON_EXIT_CODE_H

#include "harness/engine/calls/outcome.h"

typedef enum exit_code {
    EXIT_WELL = 0,
    EXIT_FAULT = 1,
    EXIT_WRONG_CALL = 2,
    EXIT_INCOMPLETE = 3,
    EXIT_NO_DEVICE = 77
} exit_code;

/* Prints a failure's message, and gives the exit code for the status. */
exit_code conclude(cvp_status status);

/* The exit code of a finished run. Prints why, if it is neither well nor a fault. */
exit_code conclude_verdicts(const int64_t verdicts[VERDICT_COUNT]);

#endif
