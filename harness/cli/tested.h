/* Which part of each routine a backend took, as a check's results show it. */
#ifndef HARNESS_CLI_TESTED_H
#define HARNESS_CLI_TESTED_H

#include "harness/engine/cases/suite.h"

/* Starts as all zero. */
typedef struct tested_domains {
    struct tested_variant *variants[ROUTINE_COUNT];
    int32_t counts[ROUTINE_COUNT];
    case_list declined; /* by any variant */
} tested_domains;

void tested_add(tested_domains *t, const test_case *c, const char *variant, bool is_declined);

/* Prints a line for each routine and group of variants that declined all cases with some value, or most cases. */
void tested_print(const tested_domains *t);

void tested_free(tested_domains *t);

#endif
