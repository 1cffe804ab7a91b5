/* The operands of match_pairs, as its judge and `cvparity run` see them. */
#ifndef HARNESS_ROUTINES_PAIRS_OPERANDS_H
#define HARNESS_ROUTINES_PAIRS_OPERANDS_H

#include "core/contracts/pairs.h"
#include "harness/engine/cases/problem.h"

typedef struct pairs_inputs {
    cvp_mat *images;
    cvp_image_pair *pairs;
    int64_t image_count, pair_count;
} pairs_inputs;

/* For valid inputs. The images stay the problem's. */
pairs_inputs pairs_inputs_of(const problem *p);
void pairs_inputs_free(pairs_inputs *inputs);

typedef struct pairs_outputs {
    cvp_mat matches, distance, counts;
} pairs_outputs;

pairs_outputs pairs_outputs_of(const problem *p, const cvp_mat *views);

/* Unless the case has a capacity, the lists hold whatever the images can give. */
cvp_status pairs_add_outputs(problem *p);

/* The same with that many rows. */
cvp_status pairs_add_lists(problem *p, int64_t capacity, int64_t pair_count);

/* With `shared`, makes each odd image that fits a view of the first rows of the one before. */
void pairs_share_rows(const test_case *c, cvp_mat *images, int64_t count);

#endif
