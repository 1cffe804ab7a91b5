/* The operands of a routine from `src` to `dst`. In place there is one, "dst", which starts as the source. */
#ifndef HARNESS_SUITES_MATRIX_OPERANDS_H
#define HARNESS_SUITES_MATRIX_OPERANDS_H

#include "harness/judges/exact.h"
#include "harness/suites/images.h"

/* clang-format off */
#define IN_PLACE_PARAM {"in_place", PARAM_INTEGER, PARAM_RECIPE, "0", 0, 1, NULL, "1: dst is the very memory of src"}
/* clang-format on */

/* Adds the source, not yet filled. */
cvp_status add_source(problem *p, cvp_type type, cvp_mat *added);

/* Fills it as the case's `fill` says. */
void fill_source(const problem *p, const cvp_mat *src);

/* The source's view in `views`, or its values before the call if `views` is NULL. */
cvp_mat source_view(const problem *p, const cvp_mat *views);

/* The same, with an error for `run` if it is missing or repeated. */
cvp_status require_source(const problem *p, cvp_mat *src);

/* Adds the output "dst" of the source's size, unless the problem has a "dst". */
cvp_status add_destination(problem *p, cvp_type type);

/* Adds a "dst" that starts as random bits, so that any change to what a mask leaves out shows. */
cvp_status add_masked_destination(problem *p, cvp_type type);

/* Makes a "dst" that `run` loaded an output that starts from the file's values. */
cvp_status update_loaded_destination(problem *p);

/* "dst" as it came back in `got`, with the mask and what "dst" held before. */
exact_trial destination_trial(const problem *p, const cvp_mat *got);

/* A `judge` for routines that move the source unchanged. */
void judge_copied_source(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f);

/* For a routine that writes the selected pixels of `dst` from `sources` images of its type. */
work masked_write_work(const test_case *c, int32_t sources);

#endif
