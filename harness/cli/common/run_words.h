/* The words KEY=FILE and KEY=VALUE with which a user describes one call of a routine. See docs/your-files.md. */
#ifndef HARNESS_CLI_COMMON_RUN_WORDS_H
#define HARNESS_CLI_COMMON_RUN_WORDS_H

#include "harness/cli/common/run_inputs.h"
#include "harness/engine/cases/suite.h"

typedef struct user_call {
    problem problem; /* with an operand for each file, and no outputs yet */
    input *inputs;   /* point into the words */
    int32_t input_count;
    bool type_is_given;
} user_call;

/* Reads the files, and prints a line for each conversion. Free the call whatever this returns. */
cvp_status user_call_load(user_call *call, const suite *routine, const char *const *words, int32_t count);

void user_call_free(user_call *call);

#endif
