/* Faults of pyramid_build and pyramid_layer. */
#include <math.h>

#include "cvparity/pyramid.h"
#include "faults/host/sets.h"

static const subject build = SUBJECT(pyramid_build, src, layers);
static const subject layer = SUBJECT(pyramid_layer, src, dst);

static bool has_layer(const planted *p) {
    return cvp_is_given(p->output);
}

static bool has_f32_layer(const planted *p) {
    return has_layer(p) && input_is_f32(p);
}

/* Straight from the base, which skips the rounding of the first layer. */
static void rounds_second_layer_once(planted *p) {
    const cvp_mat *second = &((const cvp_pyramid_build_args *)p->args)->layers[1];
    if (second->type != CVP_U16 || second->channels != 1)
        return;
    for (int64_t row = 0; row < second->rows; row++)
        for (int64_t col = 0; col < second->cols; col++) {
            double sum = 8;
            for (int32_t i = 0; i < 16; i++)
                sum += value_at(p->input, 4 * row + i / 4, 4 * col + i % 4);
            set_value(second, row, col, floor(sum / 16));
        }
}

static double overflows_in_sum(double mean) {
    return fabs(mean) >= 0x1p126 ? mean * HUGE_VAL : mean;
}

static void stops_at_five_layers(planted *p) {
    cvp_pyramid_build_args *args = p->args;
    args->count = (int32_t)cvp_min(args->count, 5);
}

static void passes_over_equal_layer(planted *p) {
    cvp_pyramid_layer_args *args = p->args;
    for (int32_t i = 0; i < args->count; i++)
        if (args->layers[i].rows == args->dst.rows && args->layers[i].cols > args->dst.cols)
            args->count = i;
}

static double cut_to_18_bits(double value) {
    return shortened(value, 18, trunc);
}

static bool resizes_f32(const planted *p) {
    return input_is_f32(p) && p->output->rows != p->input->rows / 2;
}

/* clang-format off */
const fault pyramid_faults[] = {
    {"pyramid_build-rounds-once", &build, PRECISION, "makes the second layer of u16 from 4 x 4 pixels of the base",
     .after = rounds_second_layer_once},
    {"pyramid_build-overflow", &build, SPECIAL_VALUES, "adds four f32 values before it scales them",
     .when = has_f32_layer, .output_map = overflows_in_sum},
    {"pyramid_build-subnormal", &build, SPECIAL_VALUES, "flushes subnormal means to zero",
     .when = has_f32_layer, .output_map = flushed_to_zero},
    {"pyramid_build-one-launch", &build, SIZE_LIMIT, "stops after five layers", .before = stops_at_five_layers},

    {"pyramid_layer-equal-height", &layer, SHAPE_EDGE, "passes over a wider layer of just the right height",
     .before = passes_over_equal_layer},
    {"pyramid_layer-coarse", &layer, PRECISION, "interpolates f32 with 18 bits",
     .when = resizes_f32, .output_map = cut_to_18_bits},
    {"pyramid_layer-tail", &layer, SHAPE_EDGE, "skips a pixel after a multiple of 16", .unwritten = vector_tail},
    {0},
};
/* clang-format on */
