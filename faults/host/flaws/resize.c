/* Flaws of resize. */
#include "faults/host/frames.h"
#include "faults/host/pixels.h"

static const subject resize = SUBJECT(resize, src, dst);

enum { WORKSPACE_PIXELS = 1 << 24, BLOCK_ROWS = 32, FIXED_LIMIT = 1 << 15 };

static cvp_status resize_between(const planted *p, cvp_mat src, cvp_mat dst) {
    cvp_resize_args args = *(const cvp_resize_args *)p->args;
    args.src = src;
    args.dst = dst;
    return cvp_ref_resize(&args);
}

static cvp_status fill_column_from(const planted *p, int64_t col, int64_t source_col) {
    return resize_between(p, column_of(p->input, source_col), column_of(p->output, col));
}

static double source_centre(const planted *p, int64_t col) {
    return ((double)col + 0.5) * (double)p->input->cols / (double)p->output->cols - 0.5;
}

static bool takes_two_cubic_passes(const planted *p) {
    return uses(p, CVP_INTERPOLATION_CUBIC) && p->input->rows * p->output->cols <= WORKSPACE_PIXELS;
}

static bool widens_and_flattens(const planted *p) {
    return takes_two_cubic_passes(p) && p->output->cols > p->input->cols && p->output->rows < p->input->rows;
}

static void launches_first_pass_over_result(planted *p) {
    *p->input = scratch_copy(p, p->input);
    clear_rows_from(p->input, cvp_round_up(p->output->rows, BLOCK_ROWS));
}

static bool is_cubic_u16(const planted *p) {
    return uses(p, CVP_INTERPOLATION_CUBIC) && input_is_u16(p);
}

static cvp_status saturates_high_byte(planted *p) {
    const cvp_mat unbounded = scratch_like(p, p->output, CVP_F32);
    CVP_TRY(run_reference(p));
    CVP_TRY(resize_between(p, f32_copy(p, p->input), unbounded));
    for (int64_t row = 0; row < unbounded.rows; row++)
        for (int64_t i = 0; i < row_values(&unbounded); i++) {
            const double value = rint(value_at(&unbounded, row, i));
            if (value > UINT16_MAX)
                set_value(p->output, row, i, 0xff00 + fmod(value, 256));
        }
    return cvp_ok();
}

static bool widens_by_area(const planted *p) {
    return uses(p, CVP_INTERPOLATION_AREA) && p->output->cols > p->input->cols;
}

/* The search for the pixel that holds the centre is open at both ends. */
static void blanks_centres_on_seams(planted *p) {
    for (int64_t col = 0; col < p->output->cols; col++)
        if ((2 * col + 1) * p->input->cols % (2 * p->output->cols) == 0) {
            const cvp_mat column = column_of(p->output, col);
            clear_view(&column);
        }
}

static bool shrinks_wide_u8(const planted *p) {
    return uses(p, CVP_INTERPOLATION_LINEAR) && input_is_u8(p) && p->input->cols > FIXED_LIMIT &&
           p->output->cols < p->input->cols;
}

/* The position turns negative, and is then clamped like any other. */
static cvp_status overflows_fixed_position(planted *p) {
    CVP_TRY(run_reference(p));
    for (int64_t col = 0; col < p->output->cols; col++)
        if (source_centre(p, col) >= FIXED_LIMIT)
            CVP_TRY(fill_column_from(p, col, 0));
    return cvp_ok();
}

static bool doubles_dense_rows(const planted *p) {
    return uses(p, CVP_INTERPOLATION_LINEAR) && is_dense(p->input) && p->output->cols == 2 * p->input->cols &&
           p->output->rows == 2 * p->input->rows;
}

/* Only the end of the whole buffer is clamped, so a row's right neighbour is the start of the next. */
static cvp_status blends_in_next_row(planted *p) {
    const cvp_mat *src = p->input;
    const cvp_mat ends = scratch_matrix(p, src->rows, 2, src->channels, src->type);
    const cvp_mat doubled = scratch_matrix(p, p->output->rows, 4, src->channels, src->type);
    const size_t bytes = (size_t)pixel_bytes(src);
    for (int64_t row = 0; row < src->rows; row++) {
        const void *last = pixel_at(src, row, src->cols - 1);
        memcpy(pixel_at(&ends, row, 0), last, bytes);
        memcpy(pixel_at(&ends, row, 1), row + 1 < src->rows ? pixel_at(src, row + 1, 0) : last, bytes);
    }
    CVP_TRY(run_reference(p));
    CVP_TRY(resize_between(p, ends, doubled));
    const cvp_mat edge = column_of(p->output, p->output->cols - 1), blended = column_of(&doubled, 1);
    copy_view(&edge, &blended);
    return cvp_ok();
}

static bool keeps_dense_byte_count(const planted *p) {
    return !cvp_is_empty(p->output) && is_dense(p->input) && is_dense(p->output) &&
           cvp_span_bytes(p->input) == cvp_span_bytes(p->output);
}

static cvp_status copies_bytes(planted *p) {
    memcpy(p->output->data, p->input->data, (size_t)cvp_span_bytes(p->output));
    return cvp_ok();
}

/* clang-format off */
const fault resize_flaws[] = {
    {"resize-first-pass-grid-of-result", &resize, SHAPE_EDGE,
     "runs the first cubic pass on the result's rows when it is wider and lower", .when = widens_and_flattens,
     .before = launches_first_pass_over_result},
    {"resize-u16-high-byte-saturated", &resize, SPECIAL_VALUES, "saturates only the high byte of a cubic u16 overshoot",
     .when = is_cubic_u16, .instead = saturates_high_byte},
    {"resize-area-blank-on-seam", &resize, SHAPE_EDGE,
     "blanks an enlarged area column whose centre is on the edge between two pixels", .when = widens_by_area,
     .after = blanks_centres_on_seams},
    {"resize-fixed-position-turns-negative", &resize, SIZE_LIMIT,
     "overflows 16.16 positions when it shrinks a very wide u8 image", .when = shrinks_wide_u8,
     .instead = overflows_fixed_position},
    {"resize-doubling-reads-next-row", &resize, ROI_PITCH,
     "blends the last column with the next row's start when it doubles a dense image", .when = doubles_dense_rows,
     .instead = blends_in_next_row},
    {"resize-copy-at-equal-byte-count", &resize, SHAPE_EDGE, "copies a dense image if the result has as many bytes",
     .when = keeps_dense_byte_count, .instead = copies_bytes},
    {0},
};
/* clang-format on */
