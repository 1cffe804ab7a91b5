/* The `capacity` of routines whose output is a list of what they find. */
#ifndef HARNESS_ROUTINES_COMMON_LISTS_H
#define HARNESS_ROUTINES_COMMON_LISTS_H

#include "harness/engine/cases/problem.h"
#include "harness/judges/lists.h"

cvp_mat count_shape(void);

/* The case's capacity, or `fallback` if it has none. */
int64_t capacity_or(const test_case *c, int64_t fallback);

/* For `enlarge`: if the user chose no capacity and a list of `rows` was too short for `count`, sets one that is not. */
bool enlarge_capacity(test_case *c, int64_t rows, int64_t count);

/* For `remark`. */
void remark_on_list(const char *name, int64_t rows, int64_t count);

#endif
