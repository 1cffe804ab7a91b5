/* Faults of min, pow, lshift and blend_linear. */
#include <math.h>

#include "cvparity/arithmetic.h"
#include "faults/host/sets.h"

static const subject minimum = SUBJECT(min, src, dst), power = SUBJECT(pow, src, dst);
static const subject lshift = SUBJECT(lshift, src, dst), blend = SUBJECT(blend_linear, src, dst);

static void orders_s8_as_u8(planted *p) {
    cvp_min_args *args = p->args;
    if (args->src.type == CVP_S8)
        args->src.type = args->other.type = args->dst.type = CVP_U8;
}

static void rounds_power(planted *p) {
    cvp_pow_args *args = p->args;
    args->power = through_f32(args->power);
}

static double eight_ulp_high(double value) {
    return value == floor(value) ? value : value * (1 + 0x1p-20);
}

static bool has_odd_power(const planted *p) {
    return fabs(fmod(((const cvp_pow_args *)p->args)->power, 2)) == 1;
}

static void repeats_third_count(planted *p) {
    int32_t *count = ((cvp_lshift_args *)p->args)->count;
    count[3] = count[2];
}

static void keeps_four_bits_of_count(planted *p) {
    for (int32_t channel = 0; channel < p->input->channels; channel++)
        ((cvp_lshift_args *)p->args)->count[channel] &= 15;
}

static void map_weights(planted *p, double (*map)(double value)) {
    cvp_blend_linear_args *args = p->args;
    map_copy(p, &args->src_weight, map);
    map_copy(p, &args->other_weight, map);
}

static double doubled(double value) {
    return 2 * value;
}

static double not_negative(double value) {
    return fmax(value, 0);
}

static void halves_epsilon(planted *p) {
    map_weights(p, doubled);
}

static void clamps_weights(planted *p) {
    map_weights(p, not_negative);
}

/* clang-format off */
const fault arithmetic_faults[] = {
    {"min-unsigned", &minimum, CPU_DIVERGENCE, "compares s8 as u8", .before = orders_s8_as_u8},
    {"min-nan", &minimum, SPECIAL_VALUES, "lets a NaN in src win", .input_map = nan_as_minus_infinity},
    {"min-minus-zero", &minimum, SPECIAL_VALUES, "loses the sign of -0", .output_map = without_minus_zero},
    {"min-tall", &minimum, SIZE_LIMIT, "stops after 65,535 x 16 rows", .unwritten = rows_past_tall_grid},

    {"pow-f32-power", &power, PRECISION, "rounds the power to f32 also for work in f64", .before = rounds_power},
    {"pow-fast", &power, TOOLCHAIN, "is 8 to 16 ulp off, as a fast-math powf may be",
     .when = input_is_f32, .output_map = eight_ulp_high},
    {"pow-magnitude", &power, CPU_DIVERGENCE, "drops the sign under an odd power",
     .when = has_odd_power, .input_map = fabs},
    {"pow-cached-power", &power, STALE_STATE, "keeps a table that is not keyed on the power",
     .cached = FIELD(pow, power)},

    {"lshift-fourth-channel", &lshift, SHAPE_EDGE, "shifts the fourth channel by the third's count",
     .before = repeats_third_count},
    {"lshift-short-count", &lshift, SIZE_LIMIT, "keeps four bits of a count", .before = keeps_four_bits_of_count},
    {"lshift-shared-counts", &lshift, SHARED_STATE, "keeps the counts in a global", .shared = FIELD(lshift, count)},

    {"blend_linear-epsilon", &blend, CPU_DIVERGENCE, "adds 5e-6 to the divisor", .before = halves_epsilon},
    {"blend_linear-negative", &blend, SPECIAL_VALUES, "takes a negative weight as 0", .before = clamps_weights},
    {"blend_linear-tail", &blend, SHAPE_EDGE, "leaves out the one pixel after a whole vector",
     .unwritten = vector_tail},
    {0},
};
/* clang-format on */
