/* The files of `cvparity run`, read and brought to types that the routine takes. See docs/your-files.md. */
#ifndef HARNESS_CLI_COMMON_RUN_INPUTS_H
#define HARNESS_CLI_COMMON_RUN_INPUTS_H

#include "core/contracts/contract.h"
#include "harness/engine/cases/problem.h"
#include "harness/formats/array.h"
#include "harness/formats/matrix_keys.h"

typedef struct input {
    const cvp_field *field;
    const char *path;
    matrix_keys keys;
    array values;
    bool is_text; /* it was a matrix in CSV */
} input;

/* The parameter by which the user asks for a conversion. */
#define TYPE_KEY "type"

/* Whether `run` takes the key. Files take the place of the others. */
bool run_takes(const param *p);

/* Reads the files into the problem's first operands, and prints a line for each conversion. Values may change only if
 * `type_is_given`: the case then has the type that the user wants. */
cvp_status load_inputs(problem *p, input *inputs, int32_t count, bool type_is_given);

#endif
