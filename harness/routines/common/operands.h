/* Finding a problem's operands by name, and handing them to a routine. */
#ifndef HARNESS_ROUTINES_COMMON_OPERANDS_H
#define HARNESS_ROUTINES_COMMON_OPERANDS_H

#include "harness/engine/cases/problem.h"

/* The first operand of that name, as problem_view gives it. */
static inline cvp_mat view_of(const problem *p, const cvp_mat *views, const char *name) {
    return problem_view(p, views, name, 0);
}

/* The one operand of that name; for `run`, an error that says it is missing or repeated. */
cvp_status require_operand(const problem *p, const char *name, cvp_mat *found);

/* The same for an operand that may be left out. */
cvp_status refuse_repeated(const problem *p, const char *name);

/* Adds the input "mask" as 0 x 0 of u8. Judges see no data in it; a backend sees a typed view. */
void add_empty_mask(problem *p);

/* A copy of an argument struct, for `bind`. */
void *copy_of_args(const void *args, size_t size);

#endif
