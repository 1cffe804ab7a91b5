/* Oversights of conversions and arithmetic. Like all in this folder, they were written without sight of the cases. */
#include "faults/host/pixels.h"

static const subject convert_to = SUBJECT(convert_to, src, dst);
static const subject convert_fp16 = SUBJECT(convert_fp16, src, dst);
static const subject lshift = SUBJECT(lshift, src, dst);
static const subject blend_linear = SUBJECT(blend_linear, src, dst);

static bool narrows_by_power_of_two(const planted *p) {
    const cvp_convert_to_args *args = p->args;
    int exponent;
    return input_is_u16(p) && args->dst.type == CVP_U8 && args->beta == 0 && args->alpha < 1 &&
           frexp(args->alpha, &exponent) == 0.5;
}

static cvp_status narrows_by_shifting(planted *p) {
    const cvp_convert_to_args *args = p->args;
    for (int64_t y = 0; y < args->src.rows; y++)
        for (int64_t i = 0; i < row_values(&args->src); i++)
            set_value(&args->dst, y, i, half_up(value_at(&args->src, y, i) * args->alpha));
    return cvp_ok();
}

/* A subnormal result is then rounded a second time. */
static double with_half_significand(double value) {
    return isfinite(value) && value != 0 ? shortened(value, 11, rint) : value;
}

static bool shifts_shorts_in_pairs(const planted *p) {
    return input_is_u16(p) && p->input->channels == 1 && p->input->cols % 2 == 0 && has_aligned_rows(p->input, 4);
}

/* The mask that keeps bits from spilling between lanes is the one for bytes. */
static void masks_every_byte(planted *p) {
    const uint32_t kept = (0xffU << ((const cvp_lshift_args *)p->args)->count[0] % 8) & 0xffU;
    for (int64_t y = 0; y < p->output->rows; y++)
        for (int64_t i = 0; i < cvp_row_bytes(p->output); i++)
            pixel_at(p->output, y, 0)[i] &= (uint8_t)kept;
}

static cvp_status skips_division_by_one(planted *p) {
    const cvp_blend_linear_args *args = p->args;
    for (int64_t y = 0; y < args->src.rows; y++)
        for (int64_t i = 0; i < row_values(&args->src); i++) {
            const float a = (float)value_at(&args->src_weight, y, i / args->src.channels);
            const float b = (float)value_at(&args->other_weight, y, i / args->src.channels);
            const float sum = a * (float)value_at(&args->src, y, i) + b * (float)value_at(&args->other, y, i);
            set_value(&args->dst, y, i, (double)(a + b == 1 ? sum : sum / (a + b + 1e-5F)));
        }
    return cvp_ok();
}

/* clang-format off */
const fault element_oversights[] = {
    {"convert_to-narrowing-shift-ties-up", &convert_to, PRECISION,
     "scales u16 to u8 by a power of two with an addition and a shift",
     .when = narrows_by_power_of_two, .instead = narrows_by_shifting},
    {"convert_fp16-subnormals-round-twice", &convert_fp16, PRECISION,
     "rounds to 11 bits before it shifts a subnormal into place",
     .when = input_is_f32, .input_map = with_half_significand},
    {"lshift-u16-pairs-masked-as-bytes", &lshift, SHAPE_EDGE, "clears the low bits of both bytes of packed u16",
     .when = shifts_shorts_in_pairs, .after = masks_every_byte},
    {"blend_linear-unit-weights-undivided", &blend_linear, SPECIAL_VALUES,
     "skips the division where the weights add up to 1", .instead = skips_division_by_one},
    {0},
};
/* clang-format on */
