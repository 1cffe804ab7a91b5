/* Faults of remap. */
#include "cvparity/remap.h"

#include <math.h>

#include "faults/host/sets.h"

static const subject remap = SUBJECT(remap, src, dst);

static const cvp_remap_args *call_of(const planted *p) {
    return p->args;
}

static bool is_nearest(const planted *p) {
    return call_of(p)->interpolation == CVP_INTERPOLATION_NEAREST;
}

static bool is_linear(const planted *p) {
    return call_of(p)->interpolation == CVP_INTERPOLATION_LINEAR;
}

static bool is_cubic_f32(const planted *p) {
    return call_of(p)->interpolation == CVP_INTERPOLATION_CUBIC && input_is_f32(p);
}

static bool is_linear_u8(const planted *p) {
    return is_linear(p) && p->output->type == CVP_U8;
}

static void move_positions(planted *p, double (*move)(double position)) {
    cvp_remap_args *args = p->args;
    map_copy(p, &args->map_x, move);
    map_copy(p, &args->map_y, move);
}

static double to_16_places(double position) {
    return rint(position * 0x1p16) * 0x1p-16;
}

static double within_64_bits(double position) {
    return isfinite(position) && fabs(position) > 0x1p63 ? copysign(0x1p63, position) : position;
}

static double towards_zero_near_it(double position) {
    return position > -1 && position < 0 ? 0 : position;
}

static void fixes_positions(planted *p) {
    move_positions(p, to_16_places);
}

static void rounds_positions_up(planted *p) {
    move_positions(p, half_up);
}

static void saturates_positions(planted *p) {
    move_positions(p, within_64_bits);
}

static void takes_nan_as_origin(planted *p) {
    move_positions(p, nan_as_zero);
}

static void truncates_positions(planted *p) {
    move_positions(p, towards_zero_near_it);
}

static void spreads_first_value(planted *p) {
    cvp_remap_args *args = p->args;
    args->border_value[3] = args->border_value[0];
}

/* clang-format off */
const fault remap_faults[] = {
    {"remap-fixed-point", &remap, PRECISION, "keeps 16 binary places of a position",
     .when = is_linear, .before = fixes_positions},
    {"remap-nearest-half-up", &remap, CPU_DIVERGENCE, "takes the later pixel at a half",
     .when = is_nearest, .before = rounds_positions_up},
    {"remap-result-half-up", &remap, CPU_DIVERGENCE, "rounds a result's half up",
     .when = is_linear_u8, .instead = rounds_results_up},
    {"remap-far-saturates", &remap, SPECIAL_VALUES, "saturates a position to 64 bits before the border rule",
     .before = saturates_positions},
    {"remap-nan-origin", &remap, SPECIAL_VALUES, "takes a NaN position as 0", .before = takes_nan_as_origin},
    {"remap-truncates", &remap, SHAPE_EDGE, "takes a position between -1 and 0 as 0", .before = truncates_positions},
    {"remap-fourth-value", &remap, SHAPE_EDGE, "gives the fourth channel the first one's constant",
     .before = spreads_first_value},
    {"remap-flush", &remap, TOOLCHAIN, "flushes subnormal taps of the cubic to zero",
     .when = is_cubic_f32, .input_map = flushed_to_zero},
    {"remap-tall", &remap, SIZE_LIMIT, "stops after 65,535 rows", .unwritten = rows_past_grid},
    {0},
};
/* clang-format on */
