/* From a problem to its routine's argument struct, by the fields of the contract. */
#ifndef HARNESS_ENGINE_CASES_BINDING_H
#define HARNESS_ENGINE_CASES_BINDING_H

#include "harness/engine/cases/problem.h"

/* Fills in the struct. A matrix gets the operand of its name, and a number the parameter of its name; the suite's
 * `finish_args` does the rest. `inputs` and `outputs` have a view per operand; NULL stands for the problem's own. A
 * routine with a list of matrices needs the room that problem_bind leaves. */
void bind_into(const problem *p, const cvp_mat *inputs, const cvp_mat *outputs, void *args);

/* The same in one block, which the caller frees. Behind the struct it has room for two views per operand. */
void *problem_bind(const problem *p, const cvp_mat *views);

/* The size of what problem_bind gives. */
int64_t bound_bytes(const problem *p);

#endif
