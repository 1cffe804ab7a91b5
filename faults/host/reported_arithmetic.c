/* Faults of element-wise arithmetic, modelled on public reports. */
#include "faults/host/reported.h"

static const subject minimum = SUBJECT(min, src, dst), power = SUBJECT(pow, src, dst),
                     shift = SUBJECT(lshift, src, dst), blend = SUBJECT(blend_linear, src, dst);

static bool packs_s8(const planted *p) {
    const cvp_min_args *args = p->args;
    return args->src.type == CVP_S8 && both_are_aligned(p, VECTOR_BYTES) && is_aligned(&args->other, VECTOR_BYTES);
}

static void compares_vectors_unsigned(planted *p) {
    cvp_min_args *args = p->args;
    args->src = scratch_copy(p, &args->src);
    args->other = scratch_copy(p, &args->other);
    for (int64_t row = 0; row < args->src.rows; row++) {
        uint8_t *a = cvp_row(&args->src, row), *b = cvp_row(&args->other, row);
        for (int64_t i = 0; i < body_values(&args->src, VECTOR_BYTES); i++)
            a[i] = b[i] = a[i] < b[i] ? a[i] : b[i];
    }
}

static void passes_nan_in_tail(planted *p) {
    cvp_min_args *args = p->args;
    args->src = scratch_copy(p, &args->src);
    const int64_t body = body_values(&args->src, 4);
    for (int64_t row = 0; body > 0 && row < args->src.rows; row++)
        for (int64_t i = body; i < row_values(&args->src); i++)
            if (isnan(value_at(&args->other, row, i)))
                set_value(&args->src, row, i, (double)NAN);
}

static bool is_inverse_root(const planted *p) {
    const cvp_pow_args *args = p->args;
    return holds_floats(&args->src) && args->power == -0.5;
}

static double inverse_root(double value) {
    return 1 / sqrt(value);
}

static cvp_status takes_inverse_root(planted *p) {
    copy_view(p->output, p->input);
    map_values(p->output, inverse_root);
    return cvp_ok();
}

static bool is_small_whole_power(const planted *p) {
    const cvp_pow_args *args = p->args;
    return cvp_type_size(args->src.type) == 2 && args->power >= 3 && args->power <= 8 &&
           args->power == floor(args->power);
}

static cvp_status multiplies_in_32_bits(planted *p) {
    const cvp_pow_args *args = p->args;
    const cvp_mat src = scratch_copy(p, &args->src);
    CVP_TRY(run_reference(p));
    for (int64_t row = 0; row < src.rows; row++) {
        for (int64_t i = 0; i < row_values(&src); i++) {
            double product = 1;
            for (int32_t step = 0; step < (int32_t)args->power; step++)
                product = wrapped_s32(product * value_at(&src, row, i));
            set_value(&args->dst, row, i, product);
        }
    }
    return cvp_ok();
}

static bool shifts_pairs_alike(const planted *p) {
    const cvp_lshift_args *args = p->args;
    return args->src.type == CVP_U16 && args->src.channels == 2 && args->count[0] == args->count[1] &&
           both_are_aligned(p, WORD_BYTES) && !input_is_empty(p);
}

static cvp_status shifts_whole_words(planted *p) {
    const cvp_lshift_args *args = p->args;
    for (int64_t row = 0; row < args->src.rows; row++) {
        const uint32_t *from = cvp_row(&args->src, row);
        uint32_t *to = cvp_row(&args->dst, row);
        for (int64_t col = 0; col < args->src.cols; col++)
            to[col] = from[col] << args->count[0];
    }
    return cvp_ok();
}

/* Only where that stays within the map. */
static void shares_weight_pitch(planted *p) {
    cvp_blend_linear_args *args = p->args;
    args->other_weight.pitch = cvp_min(args->other_weight.pitch, args->src_weight.pitch);
}

static bool blends_floats_into_other(const planted *p) {
    const cvp_blend_linear_args *args = p->args;
    return input_is_f32(p) && args->dst.data == args->other.data && args->dst.data != args->src.data;
}

static void stores_first_product(planted *p) {
    const cvp_blend_linear_args *args = p->args;
    for (int64_t row = 0; row < args->src.rows; row++) {
        for (int64_t i = 0; i < row_values(&args->src); i++) {
            const double weight = value_at(&args->src_weight, row, i / args->src.channels);
            set_value(&args->dst, row, i, weight * value_at(&args->src, row, i));
        }
    }
}

const fault reported_arithmetic_faults[] = {
    {"min-compares-packed-s8-unsigned", &minimum, SPECIAL_VALUES, "aligned vectors of s8 are compared as u8",
     .when = packs_s8, .before = compares_vectors_unsigned},
    {"min-passes-nan-after-vectors", &minimum, SPECIAL_VALUES,
     "the f32 values after a row's last vector take a NaN from `other`", .when = input_is_f32,
     .before = passes_nan_in_tail},
    /* https://github.com/pytorch/pytorch/pull/184420 */
    {"pow-takes-rsqrt-for-minus-half", &power, SPECIAL_VALUES, "a power of -0.5 is wrong for -0 and minus infinity",
     .when = is_inverse_root, .instead = takes_inverse_root},
    {"pow-wraps-whole-powers-of-16-bits", &power, PRECISION, "powers 3 to 8 wrap at 32 bits before they saturate",
     .when = is_small_whole_power, .instead = multiplies_in_32_bits},
    {"lshift-leaks-between-paired-channels", &shift, SHAPE_EDGE,
     "two aligned u16 channels with one count are shifted as a word", .when = shifts_pairs_alike,
     .instead = shifts_whole_words},
    /* https://github.com/opencv/opencv/pull/25669 */
    {"blend_linear-uses-one-weight-pitch", &blend, ROI_PITCH, "the second weights are read with the first's pitch",
     .before = shares_weight_pitch},
    {"blend_linear-accumulates-over-other", &blend, ALIASING, "f32 is summed in `dst`, even if that is `other`",
     .when = blends_floats_into_other, .before = stores_first_product},
    {0}};
