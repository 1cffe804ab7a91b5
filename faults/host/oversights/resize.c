/* Oversights of resize in its shortcuts and its passes. */
#include "faults/host/frames.h"
#include "faults/host/oversights/oversights.h"

static const subject resize = SUBJECT(resize, src, dst);

enum { QUAD = 4, STAGED_PIXELS = 16 };

static bool copies_byte_quads(const planted *p) {
    return uses(p, CVP_INTERPOLATION_NEAREST) && input_is_u8(p) && p->output->cols % QUAD == 0;
}

static void stages_fixed_span(planted *p) {
    const cvp_mat *src = p->input, *dst = p->output;
    for (int64_t y = 0; y < dst->rows; y++)
        for (int64_t x = 0; x < dst->cols; x++) {
            const int64_t last_staged = x / QUAD * QUAD * src->cols / dst->cols + STAGED_PIXELS - 1;
            if (x * src->cols / dst->cols > last_staged)
                memcpy(pixel_at(dst, y, x), pixel_at(src, y * src->rows / dst->rows, last_staged),
                       (size_t)src->channels);
        }
}

static bool is_nearly_multiple(int64_t from, int64_t to) {
    return from >= to && 100 * (from % to) < to;
}

static bool has_nearly_whole_factors(const planted *p) {
    return uses(p, CVP_INTERPOLATION_AREA) && is_nearly_multiple(p->input->cols, p->output->cols) &&
           is_nearly_multiple(p->input->rows, p->output->rows);
}

static void averages_whole_blocks(planted *p) {
    p->input->cols -= p->input->cols % p->output->cols;
    p->input->rows -= p->input->rows % p->output->rows;
}

static cvp_status resize_between(const planted *p, const cvp_mat *src, const cvp_mat *dst) {
    cvp_resize_args args = *(const cvp_resize_args *)p->args;
    args.src = *src, args.dst = *dst;
    return cvp_ref_resize(&args);
}

static bool is_cubic_on_u16(const planted *p) {
    return uses(p, CVP_INTERPOLATION_CUBIC) && input_is_u16(p);
}

static double within_u16(double value) {
    return fmin(fmax(value, 0), UINT16_MAX);
}

static cvp_status clips_between_passes(planted *p) {
    const cvp_mat src = f32_copy(p, p->input), result = scratch_like(p, p->output, CVP_F32);
    const cvp_mat across = scratch_matrix(p, src.rows, result.cols, src.channels, CVP_F32);
    CVP_TRY(resize_between(p, &src, &across));
    map_values(&across, within_u16);
    CVP_TRY(resize_between(p, &across, &result));
    copy_values(p->output, &result);
    return cvp_ok();
}

static bool blends_byte_quadruples(const planted *p) {
    return uses(p, CVP_INTERPOLATION_LINEAR) && input_is_u8(p) && p->input->channels == 4;
}

static void scale_by_opacity(const cvp_mat *view, bool undo) {
    for (int64_t y = 0; y < view->rows; y++)
        for (int64_t x = 0; x < view->cols; x++) {
            const double opacity = value_at(view, y, 4 * x + 3) / UINT8_MAX;
            const double factor = undo && opacity > 0 ? 1 / opacity : opacity;
            for (int64_t i = 4 * x; i < 4 * x + 3; i++)
                set_value(view, y, i, value_at(view, y, i) * factor);
        }
}

static cvp_status weighs_by_fourth_channel(planted *p) {
    const cvp_mat src = f32_copy(p, p->input), result = scratch_like(p, p->output, CVP_F32);
    scale_by_opacity(&src, false);
    CVP_TRY(resize_between(p, &src, &result));
    scale_by_opacity(&result, true);
    copy_values(p->output, &result);
    return cvp_ok();
}

static bool averages_byte_blocks(const planted *p) {
    return uses(p, CVP_INTERPOLATION_AREA) && input_is_u8(p) && p->input->cols % p->output->cols == 0 &&
           p->input->rows % p->output->rows == 0;
}

static cvp_status sums_columns_in_u16(planted *p) {
    const cvp_mat *src = p->input, *dst = p->output;
    const int64_t wide = src->cols / dst->cols, high = src->rows / dst->rows, channels = src->channels;
    for (int64_t y = 0; y < dst->rows; y++)
        for (int64_t i = 0; i < row_values(dst); i++) {
            int64_t sum = 0;
            for (int64_t x = i / channels * wide; x < (i / channels + 1) * wide; x++) {
                int64_t column = 0;
                for (int64_t row = y * high; row < (y + 1) * high; row++)
                    column += pixel_at(src, row, x)[i % channels];
                sum += (uint16_t)column;
            }
            set_value(dst, y, i, (double)sum / (double)(wide * high));
        }
    return cvp_ok();
}

/* clang-format off */
const fault resize_oversights[] = {
    {"resize-quad-outruns-staged-span", &resize, SIZE_LIMIT,
     "takes four nearest pixels from 16 staged ones however far apart they lie",
     .when = copies_byte_quads, .after = stages_fixed_span},
    {"resize-area-factor-nearly-whole", &resize, SHAPE_EDGE,
     "averages whole blocks when both factors are less than a hundredth above a whole number",
     .when = has_nearly_whole_factors, .before = averages_whole_blocks},
    {"resize-u16-overshoot-clipped-midway", &resize, CPU_DIVERGENCE,
     "saturates the cubic of u16 between its two passes", .when = is_cubic_on_u16, .instead = clips_between_passes},
    {"resize-fourth-channel-weighs-others", &resize, CPU_DIVERGENCE,
     "premultiplies four-channel bytes by their last channel for a linear blend",
     .when = blends_byte_quadruples, .instead = weighs_by_fourth_channel},
    {"resize-area-column-sums-in-u16", &resize, SIZE_LIMIT, "sums each column of a block of bytes in 16 bits",
     .when = averages_byte_blocks, .instead = sums_columns_in_u16},
    {0},
};
/* clang-format on */
