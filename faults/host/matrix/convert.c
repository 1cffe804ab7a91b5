/* Faults of convert_to and convert_fp16. */
#include <math.h>

#include "cvparity/matrix.h"
#include "faults/host/sets.h"

static const subject convert_to = SUBJECT(convert_to, src, dst);
static const subject convert_fp16 = SUBJECT(convert_fp16, src, dst);

static bool is_unscaled(const planted *p) {
    const cvp_convert_to_args *args = p->args;
    return args->alpha == 1 && args->beta == 0;
}

static bool only_rounds(const planted *p) {
    return is_unscaled(p) && p->input->type >= CVP_F32 && p->output->type < CVP_F32;
}

static bool rounds_f64_to_narrow(const planted *p) {
    return only_rounds(p) && p->input->type == CVP_F64 && p->output->type < CVP_S32;
}

static bool rounds_to_s32(const planted *p) {
    return only_rounds(p) && p->output->type == CVP_S32;
}

static bool scales_s32(const planted *p) {
    return input_is_s32(p) && !is_unscaled(p);
}

static double beyond_s32_as_lowest(double value) {
    return value >= 0x1p31 ? -HUGE_VAL : value;
}

static void drops_lone_beta(planted *p) {
    cvp_convert_to_args *args = p->args;
    if (args->alpha == 1)
        args->beta = 0;
}

static void takes_zero_alpha_for_unset(planted *p) {
    cvp_convert_to_args *args = p->args;
    if (args->alpha == 0)
        args->alpha = 1;
}

static void rounds_factors(planted *p) {
    cvp_convert_to_args *args = p->args;
    args->alpha = through_f32(args->alpha);
    args->beta = through_f32(args->beta);
}

/* A ragged row's last vector overlaps the one before it, which is harmless unless the source is the destination. */
static void converts_overlap_again(planted *p) {
    const int64_t cols = p->input->cols;
    if (cols < 16)
        return;
    *p->input = columns_of(p->input, cols - 16, cols / 16 * 16);
    *p->output = columns_of(p->output, cols - 16, cols / 16 * 16);
    if (cols % 16 != 0)
        run_reference(p);
}

static double half_step(double value) {
    return ldexp(1, (int32_t)cvp_max(ilogb(value), -14) - 10);
}

static double half_ties_away(double value) {
    return isnormal(value) ? round(value / half_step(value)) * half_step(value) : value;
}

static double half_flushed(double value) {
    return fabs(value) < 0x1p-14 ? copysign(0, value) : value;
}

static double half_saturated(double value) {
    return isfinite(value) ? copysign(fmin(fabs(value), 65504), value) : value;
}

static double nan_as_infinity(double value) {
    return isnan(value) ? HUGE_VAL : value;
}

static void stores_top_bits_in_tail(planted *p) {
    const cvp_mat src = vector_tail(p->input), dst = vector_tail(p->output);
    for (int64_t row = 0; !cvp_is_empty(&src) && row < src.rows; row++)
        *(uint16_t *)cvp_row(&dst, row) = (uint16_t)(*(const uint32_t *)cvp_row(&src, row) >> 16);
}

/* clang-format off */
const fault convert_faults[] = {
    {"convert_to-ties-away", &convert_to, CPU_DIVERGENCE, "rounds ties away from zero",
     .when = only_rounds, .input_map = round},
    {"convert_to-rounds-twice", &convert_to, PRECISION, "rounds f64 to f32 on the way to a narrow integer",
     .when = rounds_f64_to_narrow, .input_map = through_f32},
    {"convert_to-s32-in-f32", &convert_to, PRECISION, "rounds s32 to f32 before it scales",
     .when = scales_s32, .input_map = through_f32},
    {"convert_to-f32-factors", &convert_to, PRECISION, "rounds alpha and beta to f32 also for work in f64",
     .before = rounds_factors},
    {"convert_to-nan", &convert_to, SPECIAL_VALUES, "turns NaN into the lowest s32",
     .when = rounds_to_s32, .input_map = nan_as_minus_infinity},
    {"convert_to-overflow", &convert_to, SPECIAL_VALUES, "saturates the wrong way from 2^31 up",
     .when = only_rounds, .input_map = beyond_s32_as_lowest},
    {"convert_to-flush", &convert_to, TOOLCHAIN, "flushes subnormal f32 to zero",
     .when = input_is_f32, .input_map = flushed_to_zero},
    {"convert_to-lone-beta", &convert_to, SPECIAL_VALUES, "drops beta when alpha is 1", .before = drops_lone_beta},
    {"convert_to-zero-alpha", &convert_to, SPECIAL_VALUES, "takes an alpha of 0 for 1",
     .before = takes_zero_alpha_for_unset},
    {"convert_to-tail-twice", &convert_to, ALIASING, "converts part of a ragged row twice, which shows in place",
     .after = converts_overlap_again},
    {"convert_to-long-row", &convert_to, SIZE_LIMIT, "stops after 65,535 x 256 columns",
     .unwritten = columns_past_grid},
    {"convert_to-shared-alpha", &convert_to, SHARED_STATE, "keeps alpha in a global",
     .shared = FIELD(convert_to, alpha)},
    {"convert_to-cached-beta", &convert_to, STALE_STATE, "keeps a table that is not keyed on beta",
     .cached = FIELD(convert_to, beta)},

    {"convert_fp16-ties-away", &convert_fp16, CPU_DIVERGENCE, "rounds ties away from zero",
     .when = input_is_f32, .input_map = half_ties_away},
    {"convert_fp16-flush", &convert_fp16, TOOLCHAIN, "flushes subnormal halves to zero", .output_map = half_flushed},
    {"convert_fp16-saturates", &convert_fp16, SPECIAL_VALUES, "gives 65,504 where a half overflows",
     .input_map = half_saturated},
    {"convert_fp16-nan", &convert_fp16, SPECIAL_VALUES, "turns NaN into infinity", .output_map = nan_as_infinity},
    {"convert_fp16-top-bits", &convert_fp16, TOOLCHAIN, "stores 16 bits of the f32 itself in a row's tail",
     .when = input_is_f32, .after = stores_top_bits_in_tail},
    {0},
};
/* clang-format on */
