/* Slips of the kind that fast paths make, in arithmetic, transfers, fills and conversions. */
#include "faults/host/reported.h"

static const subject of_min = SUBJECT(min, src, dst);
static const subject of_pow = SUBJECT(pow, src, dst);
static const subject of_lshift = SUBJECT(lshift, src, dst);
static const subject of_blend_linear = SUBJECT(blend_linear, src, dst);
static const subject of_upload = SUBJECT(upload, src, dst);
static const subject of_download = SUBJECT(download, src, dst);
static const subject of_set_to = MASKED_SUBJECT(set_to, dst, dst);
static const subject of_copy_to = MASKED_SUBJECT(copy_to, src, dst);
static const subject of_convert_to = SUBJECT(convert_to, src, dst);
static const subject of_convert_fp16 = SUBJECT(convert_fp16, src, dst);

static bool when_keeps_nan_when_accumulating(const planted *p) {
    const cvp_min_args *a = p->args;
    return holds_floats(&a->src) && a->dst.data == a->other.data;
}

static cvp_status keeps_nan_when_accumulating(planted *p) {
    const cvp_min_args *a = p->args;
    const cvp_mat other = scratch_copy(p, &a->other);
    CVP_TRY(run_reference(p));
    for (int64_t row = 0; row < other.rows; row++)
        for (int64_t i = 0; i < row_values(&other); i++)
            if (isnan(value_at(&other, row, i)))
                set_value(&a->dst, row, i, (double)NAN);
    return cvp_ok();
}

static bool when_flattens_without_asking_other(const planted *p) {
    const cvp_min_args *a = p->args;
    return is_dense(&a->src) && is_dense(&a->dst) && cvp_row_bytes(&a->src) % VECTOR_BYTES == 0;
}

static void flattens_without_asking_other(planted *p) {
    cvp_min_args *a = p->args;
    a->other.pitch = cvp_row_bytes(&a->other);
}

static bool when_inverts_overflowed_whole_power(const planted *p) {
    const cvp_pow_args *a = p->args;
    return input_is_f32(p) && a->power <= -2 && a->power == floor(a->power);
}

static cvp_status inverts_overflowed_whole_power(planted *p) {
    const cvp_pow_args *a = p->args;
    const cvp_mat src = scratch_copy(p, &a->src);
    CVP_TRY(run_reference(p));
    for (int64_t row = 0; row < src.rows; row++)
        for (int64_t i = 0; i < row_values(&src); i++)
            if (fabs(pow(value_at(&src, row, i), -a->power)) > (double)FLT_MAX)
                set_value(&a->dst, row, i, copysign(0, value_at(&a->dst, row, i)));
    return cvp_ok();
}

static bool when_narrows_power_for_s32(const planted *p) {
    return input_is_s32(p);
}

static void narrows_power_for_s32(planted *p) {
    cvp_pow_args *a = p->args;
    a->power = through_f32(a->power);
}

static bool when_shifts_alpha_with_equal_colours(const planted *p) {
    const cvp_lshift_args *a = p->args;
    return a->src.channels == 4 && a->count[0] == a->count[1] && a->count[1] == a->count[2];
}

static void shifts_alpha_with_equal_colours(planted *p) {
    cvp_lshift_args *a = p->args;
    a->count[3] = a->count[0];
}

static bool when_wraps_packed_rgba(const planted *p) {
    const cvp_blend_linear_args *a = p->args;
    return input_is_u8(p) && a->src.channels == 4 && both_are_aligned(p, WORD_BYTES);
}

static cvp_status wraps_packed_rgba(planted *p) {
    cvp_blend_linear_args *a = p->args;
    const cvp_mat dst = a->dst, src = f32_like(p, &dst), other = f32_like(p, &dst);
    convert_view(&src, &a->src);
    convert_view(&other, &a->other);
    a->src = src;
    a->other = other;
    a->dst = f32_like(p, &dst);
    CVP_TRY(run_reference(p));
    for (int64_t row = 0; row < dst.rows; row++)
        for (int64_t i = 0; i < row_values(&dst); i++) {
            const double value = rint(value_at(&a->dst, row, i));
            set_value(&dst, row, i, value - 256 * floor(value / 256));
        }
    return cvp_ok();
}

static bool when_takes_queued_column_as_dense(const planted *p) {
    const cvp_upload_args *a = p->args;
    return !a->blocking && a->src.cols == 1 && cvp_row_bytes(&a->src) > WORD_BYTES;
}

static bool when_drops_last_bytes_of_packed_rows(const planted *p) {
    const cvp_download_args *a = p->args;
    return !is_dense(&a->src) && is_dense(&a->dst) && cvp_span_bytes(&a->dst) > 65536;
}

static void drops_last_bytes_of_packed_rows(planted *p) {
    const cvp_download_args *a = p->args;
    const int64_t tail = cvp_span_bytes(&a->dst) % WORD_BYTES;
    memset((uint8_t *)a->dst.data + cvp_span_bytes(&a->dst) - tail, 0, (size_t)tail);
}

static bool when_passes_masked_s32_as_floats(const planted *p) {
    const cvp_set_to_args *a = p->args;
    return input_is_s32(p) && has_mask(p) && a->dst.channels > 1;
}

static void passes_masked_s32_as_floats(planted *p) {
    cvp_set_to_args *a = p->args;
    for (int32_t c = 0; c < a->dst.channels; c++)
        a->value[c] = through_f32(a->value[c]);
}

static bool when_reads_channel_mask_per_pair(const planted *p) {
    const cvp_copy_to_args *a = p->args;
    return has_mask(p) && a->mask.channels == 2 && cvp_type_size(a->src.type) == 2 && both_are_aligned(p, WORD_BYTES);
}

static void reads_channel_mask_per_pair(planted *p) {
    cvp_copy_to_args *a = p->args;
    a->mask = scratch_copy(p, &a->mask);
    for (int64_t row = 0; row < a->mask.rows; row++)
        for (int64_t i = 0; i < row_values(&a->mask); i++)
            set_value(&a->mask, row, i, value_at(&a->mask, row, i - i % 2));
}

static bool when_rounds_offset_first(const planted *p) {
    const cvp_convert_to_args *a = p->args;
    return !holds_floats(&a->src) && !holds_floats(&a->dst) && a->alpha == 1;
}

static void rounds_offset_first(planted *p) {
    cvp_convert_to_args *a = p->args;
    a->beta = rint(a->beta);
}

static bool when_narrows_f64_before_16_bits(const planted *p) {
    const cvp_convert_to_args *a = p->args;
    return a->src.type == CVP_F64 && cvp_type_size(a->dst.type) == 2 && a->alpha == 1 && a->beta == 0;
}

static void narrows_f64_before_16_bits(planted *p) {
    cvp_convert_to_args *a = p->args;
    map_copy(p, &a->src, through_f32);
}

static bool when_skips_change_of_sign_in_place(const planted *p) {
    const cvp_convert_to_args *a = p->args;
    return is_in_place(p) && !holds_floats(&a->src) && !holds_floats(&a->dst) && a->alpha == 1 && a->beta == 0;
}

static bool when_overflows_early_in_tail(const planted *p) {
    return input_is_f32(p);
}

static void overflows_early_in_tail(planted *p) {
    cvp_convert_fp16_args *a = p->args;
    a->src = scratch_copy(p, &a->src);
    for (int64_t row = 0; row < a->src.rows; row++)
        for (int64_t i = 0; i < row_values(&a->src); i++) {
            const double value = value_at(&a->src, row, i);
            if (i >= body_values(&a->src, 4) && fabs(value) > 65504)
                set_value(&a->src, row, i, copysign(HUGE_VAL, value));
        }
}

const fault elementwise_slips[] = {
    /* https://github.com/pytorch/pytorch/issues/1810 */
    {"min-keeps-nan-when-accumulating", &of_min, ALIASING,
     "with dst on other, it stores only a lesser src, so a NaN stays", .when = when_keeps_nan_when_accumulating,
     .instead = keeps_nan_when_accumulating},
    /* https://github.com/opencv/opencv_contrib/pull/3167 */
    {"min-flattens-without-asking-other", &of_min, ROI_PITCH,
     "dense src and dst of whole vectors are one row, though other is pitched",
     .when = when_flattens_without_asking_other, .before = flattens_without_asking_other},
    {"pow-inverts-overflowed-whole-power", &of_pow, SPECIAL_VALUES,
     "a negative whole power of f32 is one over the positive one, so subnormal results are 0",
     .when = when_inverts_overflowed_whole_power, .instead = inverts_overflowed_whole_power},
    {"pow-narrows-power-for-s32", &of_pow, PRECISION, "s32 is raised in f64, but to the power rounded to f32",
     .when = when_narrows_power_for_s32, .before = narrows_power_for_s32},
    {"lshift-shifts-alpha-with-equal-colours", &of_lshift, CPU_DIVERGENCE,
     "the test for one count for all looks at three channels of four", .when = when_shifts_alpha_with_equal_colours,
     .before = shifts_alpha_with_equal_colours},
    {"blend_linear-wraps-packed-rgba", &of_blend_linear, SPECIAL_VALUES,
     "aligned RGBA bytes are packed without saturation, which signed weights need", .when = when_wraps_packed_rgba,
     .instead = wraps_packed_rgba},
    {"upload-takes-queued-column-as-dense", &of_upload, ROI_PITCH,
     "a queued upload of one column of wide pixels is one flat copy", .when = when_takes_queued_column_as_dense,
     .before = takes_input_as_dense},
    {"download-drops-last-bytes-of-packed-rows", &of_download, SHAPE_EDGE,
     "a large pitched source is packed by words, and the bytes after the last whole word are lost",
     .when = when_drops_last_bytes_of_packed_rows, .after = drops_last_bytes_of_packed_rows},
    {"set_to-passes-masked-s32-as-floats", &of_set_to, PRECISION,
     "the masked kernel of several channels takes its s32 values as f32", .when = when_passes_masked_s32_as_floats,
     .before = passes_masked_s32_as_floats},
    {"copy_to-reads-channel-mask-per-pair", &of_copy_to, MASK_EMPTY,
     "aligned 16-bit pairs move as words, selected by the first byte of a two-channel mask",
     .when = when_reads_channel_mask_per_pair, .before = reads_channel_mask_per_pair},
    {"convert_to-rounds-offset-first", &of_convert_to, PRECISION,
     "between integers with alpha 1, beta is rounded before it is added", .when = when_rounds_offset_first,
     .before = rounds_offset_first},
    {"convert_to-narrows-f64-before-16-bits", &of_convert_to, PRECISION,
     "unscaled f64 goes to 16-bit integers through f32, and so is rounded twice",
     .when = when_narrows_f64_before_16_bits, .before = narrows_f64_before_16_bits},
    {"convert_to-skips-change-of-sign-in-place", &of_convert_to, ALIASING,
     "an unscaled conversion in place between integers does nothing", .when = when_skips_change_of_sign_in_place,
     .instead = ignores_call},
    {"convert_fp16-overflows-early-in-tail", &of_convert_fp16, SPECIAL_VALUES,
     "the scalar tail makes infinity of all above 65,504, though up to 65,520 rounds down",
     .when = when_overflows_early_in_tail, .before = overflows_early_in_tail},
    {0}};
