/* Faults of transfers, fills, copies and conversions, modelled on public reports. */
#include "faults/host/reported.h"

enum { STAGING_BYTES = 4 << 20 };

static const subject upload = SUBJECT(upload, src, dst), download = SUBJECT(download, src, dst),
                     set_to = MASKED_SUBJECT(set_to, dst, dst), copy_to = MASKED_SUBJECT(copy_to, src, dst),
                     convert_to = SUBJECT(convert_to, src, dst), convert_fp16 = SUBJECT(convert_fp16, src, dst);

static bool is_staged(const planted *p) {
    const int64_t bytes = cvp_row_bytes(p->input);
    return !is_dense(p->input) && bytes <= STAGING_BYTES && p->input->rows * bytes > STAGING_BYTES;
}

static cvp_mat last_partial_chunk(const cvp_mat *view) {
    const int64_t chunk_rows = STAGING_BYTES / cvp_row_bytes(view);
    return rows_of(view, view->rows / chunk_rows * chunk_rows, view->rows);
}

static bool has_equal_pitches(const planted *p) {
    return !input_is_empty(p) && p->input->pitch == p->output->pitch;
}

static cvp_status copies_span(planted *p) {
    memmove(p->output->data, p->input->data, (size_t)cvp_span_bytes(p->input));
    return cvp_ok();
}

static bool fills_with_zeros(const planted *p) {
    const cvp_set_to_args *args = p->args;
    for (int32_t channel = 0; channel < args->dst.channels; channel++)
        if (args->value[channel] != 0)
            return false;
    return !has_mask(p);
}

static bool fills_with_grey(const planted *p) {
    const cvp_set_to_args *args = p->args;
    return cvp_type_size(args->dst.type) == 1 && !has_mask(p) && args->value[0] == args->value[1] &&
           args->value[0] == args->value[2];
}

static void repeats_first_value(planted *p) {
    cvp_set_to_args *args = p->args;
    args->value[3] = args->value[0];
}

static bool has_byte_mask_per_channel(const planted *p) {
    return has_mask(p) && cvp_type_size(p->input->type) == 1 && p->mask->channels > 1 && !input_is_empty(p);
}

static cvp_status selects_bits(planted *p) {
    const cvp_mat held = scratch_copy(p, p->output);
    CVP_TRY(run_reference(p));
    for (int64_t row = 0; row < held.rows; row++) {
        const uint8_t *old = cvp_row(&held, row), *mask = cvp_row(p->mask, row);
        uint8_t *to = cvp_row(p->output, row);
        for (int64_t i = 0; i < body_values(&held, VECTOR_BYTES); i++)
            to[i] = (uint8_t)((to[i] & mask[i]) | (old[i] & ~mask[i]));
    }
    return cvp_ok();
}

static bool is_nearly_unscaled(const planted *p) {
    const cvp_convert_to_args *args = p->args;
    return fabs(args->alpha - 1) < (double)FLT_EPSILON && fabs(args->beta) < (double)FLT_EPSILON;
}

static void drops_scale(planted *p) {
    cvp_convert_to_args *args = p->args;
    args->alpha = 1;
    args->beta = 0;
}

static bool packs_u16_to_u8(const planted *p) {
    const cvp_convert_to_args *args = p->args;
    return input_is_u16(p) && args->dst.type == CVP_U8 && args->alpha == 1 && args->beta == 0 &&
           both_are_aligned(p, VECTOR_BYTES);
}

static void packs_as_signed(planted *p) {
    for (int64_t row = 0; row < p->input->rows; row++)
        for (int64_t i = 0; i < body_values(p->input, VECTOR_BYTES); i++)
            if (value_at(p->input, row, i) > INT16_MAX)
                set_value(p->output, row, i, 0);
}

static void cuts_nan_payloads(planted *p) {
    const uint32_t exponent = 0x7f800000, lost_bits = 0x1fff;
    *p->input = scratch_copy(p, p->input);
    uint32_t *bits = p->input->data;
    for (int64_t i = 0; i < p->input->rows * row_values(p->input); i++)
        if ((bits[i] & exponent) == exponent)
            bits[i] &= ~lost_bits;
}

const fault reported_matrix_faults[] = {
    {"upload-drops-last-staged-chunk", &upload, SIZE_LIMIT,
     "a padded source goes through 4 MiB of staging, and the last, partial chunk is lost", .when = is_staged,
     .unwritten = last_partial_chunk},
    {"download-copies-gaps-of-equal-pitches", &download, ROI_PITCH, "equal pitches are taken for one flat copy",
     .when = has_equal_pitches, .instead = copies_span},
    {"set_to-clears-for-minus-zero", &set_to, SPECIAL_VALUES, "an unmasked fill that compares equal to 0 is a memset",
     .when = fills_with_zeros, .output_map = without_minus_zero},
    {"set_to-memsets-grey-over-alpha", &set_to, SHAPE_EDGE, "three equal bytes make a memset of all four channels",
     .when = fills_with_grey, .before = repeats_first_value},
    {"copy_to-selects-bits-by-channel-mask", &copy_to, MASK_EMPTY,
     "vectors of bytes are blended bit by bit with a mask of several channels", .when = has_byte_mask_per_channel,
     .instead = selects_bits},
    {"convert_to-skips-scale-within-epsilon", &convert_to, PRECISION,
     "alpha and beta within f32's epsilon of 1 and 0 are left out", .when = is_nearly_unscaled, .before = drops_scale},
    /* https://github.com/opencv/opencv/issues/20121 */
    {"convert_to-packs-u16-as-signed", &convert_to, SPECIAL_VALUES, "aligned u16 above 32,767 become the u8 0",
     .when = packs_u16_to_u8, .after = packs_as_signed},
    {"convert_fp16-cuts-low-nan-to-infinity", &convert_fp16, SPECIAL_VALUES,
     "a NaN with only low payload bits becomes infinite", .when = input_is_f32, .before = cuts_nan_payloads},
    {0}};
