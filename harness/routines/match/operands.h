/* Between a matcher problem's operands and the structs of the C API and the judges.
 *
 * The nth "mask" belongs to the nth "train"; a 0 x 0 mask stands for none. */
#ifndef HARNESS_ROUTINES_MATCH_OPERANDS_H
#define HARNESS_ROUTINES_MATCH_OPERANDS_H

#include "harness/engine/cases/problem.h"
#include "harness/routines/match/judges/neighbours.h"

/* `views` as for problem_view. Release the inputs with match_inputs_free. */
match_inputs match_inputs_of(const problem *p, const cvp_mat *views);
neighbour_lists match_outputs_of(const problem *p, const cvp_mat *views);

cvp_status match_add_outputs(problem *p);
void match_finish_args(const problem *p, const cvp_mat *views, void *untyped);

#endif
