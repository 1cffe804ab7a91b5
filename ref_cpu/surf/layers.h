/* The geometry of response layers. */
#ifndef REF_CPU_SURF_LAYERS_H
#define REF_CPU_SURF_LAYERS_H

#include "core/contracts/surf.h"

typedef struct cvp_layer {
    int64_t step, side, half_width;
    int64_t rows, cols; /* of the grid */
    int64_t border;     /* within which there are no candidates */
    int64_t stack_row;
} cvp_layer;

static inline cvp_layer cvp_layer_of(int64_t image_rows, int64_t image_cols, int32_t layers, int32_t octave,
                                     int32_t layer) {
    return (cvp_layer){
        .step = INT64_C(1) << octave,
        .side = (INT64_C(9) + 6 * layer) << octave,
        .half_width = 4 + 3 * layer,
        .rows = image_rows >> octave,
        .cols = image_cols >> octave,
        .border = 8 + 3 * layer,
        .stack_row = cvp_surf_stack_row(image_rows, layers, octave, layer),
    };
}

/* The first pixel of the filter at a grid row or column. */
static inline int64_t cvp_filter_corner(const cvp_layer *layer, int64_t index) {
    return (index - layer->half_width) * layer->step;
}

/* The value at a grid point of the layer `up` above this one. */
static inline float cvp_layer_value(const cvp_mat *stack, const cvp_layer *layer, int64_t row, int64_t col,
                                    int64_t up) {
    return ((const float *)cvp_row(stack, layer->stack_row + up * layer->rows + row))[col];
}

#endif
