/* Faults of connectivity_mask. */
#include "cvparity/connectivity.h"

#include <math.h>

#include "faults/host/sets.h"

static const subject connectivity_mask = SUBJECT(connectivity_mask, src, dst);

static void excludes_upper_limit(planted *p) {
    cvp_connectivity_mask_args *args = p->args;
    const int32_t last = args->src.channels - 1;
    args->hi[last] = nextafter(args->hi[last], -HUGE_VAL);
}

static void rounds_limits(planted *p) {
    cvp_connectivity_mask_args *args = p->args;
    args->lo[0] = through_f32(args->lo[0]), args->hi[0] = through_f32(args->hi[0]);
}

static void shares_lower_limit(planted *p) {
    cvp_connectivity_mask_args *args = p->args;
    args->lo[3] = args->lo[2];
}

static void connects_past_edge(planted *p) {
    const cvp_mat *dst = p->output;
    for (int64_t row = 0; row < dst->rows && dst->cols % 8 == 1; row++)
        ((uint8_t *)cvp_row(dst, row))[dst->cols - 1] |= CVP_CONNECTED_RIGHT;
}

/* clang-format off */
const fault connectivity_faults[] = {
    {"connectivity_mask-open-limit", &connectivity_mask, CPU_DIVERGENCE, "excludes the last channel's upper limit",
     .before = excludes_upper_limit},
    {"connectivity_mask-f32-limits", &connectivity_mask, PRECISION, "rounds the limits to the nearest f32",
     .when = input_is_f32, .before = rounds_limits},
    {"connectivity_mask-s32-as-f32", &connectivity_mask, PRECISION, "passes s32 through f32",
     .when = input_is_s32, .input_map = through_f32},
    {"connectivity_mask-fourth-limit", &connectivity_mask, SHAPE_EDGE, "gives the fourth channel the third one's lo",
     .before = shares_lower_limit},
    {"connectivity_mask-past-edge", &connectivity_mask, SHAPE_EDGE,
     "connects to the right of a last pixel that is alone in its vector", .after = connects_past_edge},
    {"connectivity_mask-flush", &connectivity_mask, TOOLCHAIN, "flushes subnormal f32 to zero",
     .when = input_is_f32, .input_map = flushed_to_zero},
    {0},
};
/* clang-format on */
