/* The operands of a routine from `src` to `dst`. In place there is one, "dst", which starts as the source. */
#ifndef HARNESS_ROUTINES_COMMON_SOURCE_H
#define HARNESS_ROUTINES_COMMON_SOURCE_H

#include "harness/routines/common/images.h"

/* clang-format off */
#define IN_PLACE_PARAM {"in_place", PARAM_INTEGER, PARAM_RECIPE, "0", 0, 1, NULL, "1: dst is the very memory of src"}
/* clang-format on */

/* Adds the source, not yet filled. */
cvp_status add_source(problem *p, cvp_type type, cvp_mat *added);

/* Fills it as the case's `fill` says. */
cvp_status fill_source(const problem *p, const cvp_mat *src);

/* Both, with the case's `type`: the `generate` of such a routine. */
cvp_status generate_source(problem *p);

/* The source's view in `views`, or its values before the call if `views` is NULL. */
cvp_mat source_view(const problem *p, const cvp_mat *views);

/* Adds the output "dst" of the source's size, unless the problem has a "dst". */
cvp_status add_destination(problem *p, cvp_type type);

/* The `add_outputs` of a routine whose result has the source's type too. */
cvp_status add_like_source(problem *p);

/* The `estimate` of a routine that reads its source once, and writes as many bytes. */
work estimate_as_copy(const test_case *c);

#endif
