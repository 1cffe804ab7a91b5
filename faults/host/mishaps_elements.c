/* Mishaps of transfers, fills, copies, conversions and arithmetic. */
#include <float.h>

#include "faults/host/mishaps.h"

static const subject upload = SUBJECT(upload, src, dst);
static const subject download = SUBJECT(download, src, dst);
static const subject set_to = MASKED_SUBJECT(set_to, dst, dst);
static const subject copy_to = MASKED_SUBJECT(copy_to, src, dst);
static const subject convert_to = SUBJECT(convert_to, src, dst);
static const subject convert_fp16 = SUBJECT(convert_fp16, src, dst);
static const subject min = SUBJECT(min, src, dst);
static const subject power = SUBJECT(pow, src, dst);
static const subject lshift = SUBJECT(lshift, src, dst);
static const subject blend_linear = SUBJECT(blend_linear, src, dst);

enum { STAGING_BYTES = 2 << 20, VECTOR_BYTES = 16 };

static int64_t rows_per_staging(const cvp_mat *view) {
    return cvp_max(STAGING_BYTES / cvp_max(cvp_row_bytes(view), 1), 1);
}

static bool needs_several_stagings(const planted *p) {
    return !input_is_empty(p) && !is_in_place(p) && p->input->rows > rows_per_staging(p->input);
}

static void advances_chunks_without_pitch(planted *p) {
    const int64_t step = rows_per_staging(p->input);
    for (int64_t first = step; first < p->input->rows; first += step) {
        const cvp_mat to = rows_of(p->output, first, first + step);
        cvp_mat from = rows_of(p->input, first, first + step);
        from.data = (uint8_t *)p->input->data + first * cvp_row_bytes(p->input);
        copy_view(&to, &from);
    }
}

static void drains_last_chunk_early(planted *p) {
    const int64_t step = rows_per_staging(p->input);
    const int64_t last = (p->input->rows - 1) / step * step, earlier = last - 2 * step;
    if (earlier < 0)
        return;
    const cvp_mat to = rows_of(p->output, last, p->output->rows);
    const cvp_mat from = rows_of(p->input, earlier, earlier + to.rows);
    copy_view(&to, &from);
}

static bool fills_three_channels_whole(const planted *p) {
    return p->output->channels == 3 && !has_mask(p) && !cvp_is_empty(p->output);
}

static void restarts_pattern_in_each_block(planted *p) {
    enum { BLOCK_BYTES = 256 * VECTOR_BYTES };
    const int64_t bytes = cvp_row_bytes(p->output);
    for (int64_t row = 0; row < p->output->rows; row++) {
        uint8_t *start = cvp_row(p->output, row);
        for (int64_t at = BLOCK_BYTES; at < bytes; at += BLOCK_BYTES)
            memcpy(start + at, start, (size_t)cvp_min(BLOCK_BYTES, bytes - at));
    }
}

static void flattens_mask_with_images(planted *p) {
    if (is_dense(p->input) && is_dense(p->output))
        p->mask->pitch = cvp_row_bytes(p->mask);
}

static bool masks_floats(const planted *p) {
    return has_mask(p) && holds_floats(p->input);
}

static void multiplies_by_mask(planted *p) {
    const int64_t values_per_flag = p->input->channels / p->mask->channels;
    for (int64_t row = 0; row < p->input->rows; row++)
        for (int64_t i = 0; i < row_values(p->input); i++)
            if (!isfinite(value_at(p->input, row, i)) && value_at(p->mask, row, i / values_per_flag) == 0)
                set_value(p->output, row, i, (double)NAN);
}

static void indexes_table_unsigned(planted *p) {
    enum { WORTH_A_TABLE = 1 << 16 };
    const cvp_convert_to_args *args = p->args;
    const bool is_scaled = args->alpha != 1 || args->beta != 0;
    if (is_scaled && p->input->type == CVP_S8 && p->input->rows * row_values(p->input) >= WORTH_A_TABLE)
        p->input->type = CVP_U8;
}

static void skips_slight_scaling(planted *p) {
    cvp_convert_to_args *args = p->args;
    if (fabs(args->alpha - 1) < (double)FLT_EPSILON && fabs(args->beta) < (double)FLT_EPSILON)
        args->alpha = 1, args->beta = 0;
}

/* A carry out of the mantissa is lost where the exponent's lowest bit is set already. */
static double with_carry_ored_in(double value) {
    const double smallest_normal = 0x1p-14, rounded = through_f16(value);
    if (!isfinite(rounded) || fabs(value) < smallest_normal)
        return value;
    const bool carries = ilogb(rounded) > ilogb(value), has_odd_field = ilogb(value) % 2 == 0;
    return carries && has_odd_field ? rounded / 2 : value;
}

static void starts_from_copy_of_src(planted *p) {
    cvp_min_args *args = p->args;
    if (args->dst.data == args->other.data)
        args->other = args->src;
}

static bool takes_root_of_floats(const planted *p) {
    return holds_floats(p->input) && fabs(((const cvp_pow_args *)p->args)->power) == 0.5;
}

static cvp_status calls_sqrt(planted *p) {
    const cvp_pow_args *args = p->args;
    const cvp_mat src = scratch_copy(p, p->input);
    CVP_TRY(run_reference(p));
    for (int64_t row = 0; row < src.rows; row++) {
        for (int64_t i = 0; i < row_values(&src); i++) {
            const double value = value_at(&src, row, i);
            if (value <= 0)
                set_value(p->output, row, i, args->power > 0 ? sqrt(value) : 1 / sqrt(value));
        }
    }
    return cvp_ok();
}

static bool has_small_whole_power(const planted *p) {
    const double exponent = fabs(((const cvp_pow_args *)p->args)->power);
    return input_is_f32(p) && exponent == floor(exponent) && exponent >= 2 && exponent <= 64;
}

static cvp_status squares_repeatedly(planted *p) {
    const cvp_pow_args *args = p->args;
    for (int64_t row = 0; row < p->input->rows; row++) {
        for (int64_t i = 0; i < row_values(p->input); i++) {
            float square = (float)value_at(p->input, row, i), product = 1;
            for (int32_t bits = (int32_t)fabs(args->power); bits > 0; bits /= 2) {
                product *= bits % 2 ? square : 1;
                square *= square;
            }
            set_value(p->output, row, i, (double)(args->power > 0 ? product : 1 / product));
        }
    }
    return cvp_ok();
}

static cvp_status overlaps_last_vector(planted *p) {
    const int64_t pixels = VECTOR_BYTES / cvp_type_size(p->input->type), cols = p->input->cols;
    CVP_TRY(run_reference(p));
    if (cols < pixels || cols % pixels == 0)
        return cvp_ok();
    *p->input = *p->output = columns_of(p->output, cols - pixels, cols / pixels * pixels);
    return run_reference(p);
}

static void gives_weights_one_pitch(planted *p) {
    cvp_blend_linear_args *args = p->args;
    borrow_pitch(&args->other_weight, &args->src_weight);
}

static bool is_all_zero(const cvp_mat *run) {
    for (int64_t i = 0; i < run->cols; i++)
        if (value_at(run, 0, i) != 0)
            return false;
    return true;
}

static cvp_status copies_where_other_is_absent(planted *p) {
    const cvp_blend_linear_args *args = p->args;
    const cvp_mat src = scratch_copy(p, p->input), weights = scratch_copy(p, &args->other_weight);
    CVP_TRY(run_reference(p));
    for (int64_t row = 0; row < src.rows; row++) {
        const cvp_mat weight_row = row_of(&weights, row), src_row = row_of(&src, row), dst_row = row_of(p->output, row);
        for (int64_t col = 0; col + WARP <= src.cols; col += WARP) {
            const cvp_mat run = columns_of(&weight_row, col, col + WARP);
            const cvp_mat from = columns_of(&src_row, col, col + WARP), to = columns_of(&dst_row, col, col + WARP);
            if (is_all_zero(&run))
                copy_view(&to, &from);
        }
    }
    return cvp_ok();
}

/* clang-format off */
const fault element_mishaps[] = {
    {"upload-chunk-origin", &upload, ROI_PITCH, "finds the start of each 2 MiB chunk by the width, not the pitch",
     .when = needs_several_stagings, .after = advances_chunks_without_pitch},
    {"download-last-chunk-early", &download, STREAM_ORDER, "drains a staging buffer before the last chunk is in",
     .when = needs_several_stagings, .after = drains_last_chunk_early},
    {"set_to-block-phase", &set_to, SHAPE_EDGE, "starts a three-channel pattern anew in each 4 KiB of a row",
     .when = fills_three_channels_whole, .after = restarts_pattern_in_each_block},
    {"copy_to-flattened-mask", &copy_to, ROI_PITCH, "takes the mask for contiguous if both images are",
     .when = has_mask, .before = flattens_mask_with_images},
    {"copy_to-mask-as-factor", &copy_to, SPECIAL_VALUES, "multiplies by the mask, so unselected NaN and infinity leak",
     .when = masks_floats, .after = multiplies_by_mask},
    {"convert_to-table-char", &convert_to, TOOLCHAIN, "builds its table for large s8 images from an unsigned char",
     .before = indexes_table_unsigned},
    {"convert_to-nearly-unscaled", &convert_to, PRECISION, "skips a scaling within f32's epsilon of none",
     .before = skips_slight_scaling},
    {"convert_fp16-ored-carry", &convert_fp16, PRECISION, "joins the rounded mantissa to the exponent with OR",
     .when = input_is_f32, .input_map = with_carry_ored_in},
    {"min-copy-then-fold", &min, ALIASING, "copies src to dst before it reads other",
     .before = starts_from_copy_of_src},
    {"pow-half-as-root", &power, SPECIAL_VALUES, "takes a square root for a power of 1/2, also of -0 and -inf",
     .when = takes_root_of_floats, .instead = calls_sqrt},
    {"pow-squaring-chain", &power, PRECISION, "raises f32 to whole powers by repeated squaring",
     .when = has_small_whole_power, .instead = squares_repeatedly},
    {"lshift-tail-twice", &lshift, ALIASING, "ends a row with an overlapping vector, which in place shifts twice",
     .when = is_in_place, .instead = overlaps_last_vector},
    {"blend_linear-one-weight-pitch", &blend_linear, ROI_PITCH, "reads both weights with the first one's pitch",
     .before = gives_weights_one_pitch},
    {"blend_linear-warp-vote", &blend_linear, MASK_EMPTY, "copies src where a whole warp's other weights are 0",
     .instead = copies_where_other_is_absent},
    {0},
};
/* clang-format on */
