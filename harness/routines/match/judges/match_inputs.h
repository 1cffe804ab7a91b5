/* A matcher's inputs as the judges see them: a single train matrix is a collection of one. */
#ifndef HARNESS_ROUTINES_MATCH_JUDGES_MATCH_INPUTS_H
#define HARNESS_ROUTINES_MATCH_JUDGES_MATCH_INPUTS_H

#include "core/base/view.h"
#include "cvparity/match.h"
#include "harness/base/profile.h"

/* A train row's "position" counts through all images in order. */
typedef struct match_image {
    cvp_mat train;
    cvp_mat mask; /* empty if there is none */
    int64_t first_position;
} match_image;

/* Start from `profile`, `norm` and `query`, with the rest zero. */
typedef struct match_inputs {
    profile profile;
    cvp_norm norm;
    cvp_mat query;
    match_image *images;
    int32_t image_count;
    int64_t train_rows;
} match_inputs;

void match_inputs_add_image(match_inputs *inputs, cvp_mat train, cvp_mat mask);
void match_inputs_free(match_inputs *inputs);

/* The image that holds a position below `train_rows`. */
const match_image *match_image_at(const match_inputs *inputs, int64_t position);

static inline bool is_masked(const match_image *image, int64_t query, int64_t row) {
    return !cvp_is_empty(&image->mask) && ((const uint8_t *)cvp_row(&image->mask, query))[row] == 0;
}

#endif
