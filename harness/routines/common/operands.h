/* Finding a problem's operands by name. */
#ifndef HARNESS_ROUTINES_COMMON_OPERANDS_H
#define HARNESS_ROUTINES_COMMON_OPERANDS_H

#include "harness/engine/cases/problem.h"

/* The first operand of that name, as problem_view gives it. */
static inline cvp_mat view_of(const problem *p, const cvp_mat *views, const char *name) {
    return problem_view(p, views, name, 0);
}

/* Adds the input "mask" as 0 x 0 of u8. Judges see no data in it; a backend sees a typed view. */
void add_empty_mask(problem *p);

#endif
