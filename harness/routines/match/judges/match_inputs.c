#include "harness/routines/match/judges/match_inputs.h"

#include <stdlib.h>

#include "harness/base/memory.h"

void match_inputs_add_image(match_inputs *inputs, cvp_mat train, cvp_mat mask) {
    inputs->images = grow(inputs->images, inputs->image_count, sizeof *inputs->images);
    inputs->images[inputs->image_count++] = (match_image){train, mask, inputs->train_rows};
    inputs->train_rows += train.rows;
}

void match_inputs_free(match_inputs *inputs) {
    free(inputs->images);
    *inputs = (match_inputs){0};
}

/* The last image that starts at or before the position, since empty ones share their start with the next. */
const match_image *match_image_at(const match_inputs *inputs, int64_t position) {
    int32_t low = 0, high = inputs->image_count;
    while (high - low > 1) {
        const int32_t middle = low + (high - low) / 2;
        if (inputs->images[middle].first_position <= position)
            low = middle;
        else
            high = middle;
    }
    return &inputs->images[low];
}
