/* Blunders of resize. Like all in this folder, they were written without sight of the cases. */
#include "faults/host/frames.h"

static const subject resize = SUBJECT(resize, src, dst);

static bool is_scaled(const cvp_mat *large, const cvp_mat *small, int64_t factor) {
    return large->rows == factor * small->rows && large->cols == factor * small->cols;
}

static int64_t pixel_bytes(const cvp_mat *view) {
    return (int64_t)view->channels * cvp_type_size(view->type);
}

/* `nearest`, with the columns that `column_of` names. */
static void pick_columns(const planted *p, int64_t (*column_of)(const planted *p, int64_t col)) {
    const cvp_mat *src = p->input, *dst = p->output;
    const int64_t bytes = pixel_bytes(src);
    for (int64_t row = 0; row < dst->rows; row++) {
        const uint8_t *from = cvp_row(src, row * src->rows / dst->rows);
        for (int64_t col = 0; col < dst->cols; col++)
            memcpy((uint8_t *)cvp_row(dst, row) + col * bytes, from + column_of(p, col) * bytes, (size_t)bytes);
    }
}

static int64_t true_column(const planted *p, int64_t col) {
    return col * p->input->cols / p->output->cols;
}

static bool picks_quads(const planted *p) {
    return uses(p, CVP_INTERPOLATION_NEAREST) && input_is_u8(p) && p->output->cols % 4 == 0;
}

static int64_t column_in_window(const planted *p, int64_t col) {
    enum { WINDOW = 16 };
    return cvp_min(true_column(p, col), true_column(p, col - col % 4) + WINDOW - 1);
}

static void picks_from_window(planted *p) {
    pick_columns(p, column_in_window);
}

static bool picks(const planted *p) {
    return uses(p, CVP_INTERPOLATION_NEAREST);
}

static int64_t column_by_reciprocal(const planted *p, int64_t col) {
    const double step = 1 / ((double)p->output->cols / (double)p->input->cols);
    return cvp_min((int64_t)((double)col * step), p->input->cols - 1);
}

static void picks_by_reciprocal(planted *p) {
    pick_columns(p, column_by_reciprocal);
}

static int64_t column_at_short_offset(const planted *p, int64_t col) {
    return (uint16_t)(true_column(p, col) * p->input->channels) / p->input->channels;
}

static bool picks_colours(const planted *p) {
    return picks(p) && p->input->channels > 1;
}

static void picks_at_short_offsets(planted *p) {
    pick_columns(p, column_at_short_offset);
}

static bool halves_words(const planted *p) {
    return (uses(p, CVP_INTERPOLATION_LINEAR) || uses(p, CVP_INTERPOLATION_AREA)) && input_is_u8(p) &&
           p->input->channels == 4 && is_scaled(p->input, p->output, 2);
}

static void averages_averages(planted *p) {
    for (int64_t row = 0; row < p->output->rows; row++) {
        const uint8_t *upper = cvp_row(p->input, 2 * row), *lower = cvp_row(p->input, 2 * row + 1);
        for (int64_t i = 0; i < row_values(p->output); i++) {
            const int64_t left = 2 * i - i % 4, right = left + 4;
            const int32_t sum = (upper[left] + lower[left] + 1) / 2 + (upper[right] + lower[right] + 1) / 2;
            ((uint8_t *)cvp_row(p->output, row))[i] = (uint8_t)((sum + 1) / 2);
        }
    }
}

static bool quarters_gray(const planted *p) {
    return uses(p, CVP_INTERPOLATION_LINEAR) && p->input->channels == 1 && is_scaled(p->input, p->output, 4);
}

static void takes_area(planted *p) {
    ((cvp_resize_args *)p->args)->interpolation = CVP_INTERPOLATION_AREA;
}

static bool doubles_f32_cubically(const planted *p) {
    return uses(p, CVP_INTERPOLATION_CUBIC) && input_is_f32(p) && is_scaled(p->output, p->input, 2);
}

static cvp_status mirrors_edges(planted *p) {
    double backward[] = {0.5, 0, -0.25, 0, 0.5, -0.25};
    cvp_warp_args warp = CVP_WARP_DEFAULTS;
    warp.src = *p->input, warp.dst = *p->output, warp.matrix = cvp_mat_view(backward, 2, 3, 1, CVP_F64, CVP_HOST);
    warp.inverse = 1, warp.interpolation = CVP_INTERPOLATION_CUBIC, warp.border = CVP_BORDER_REFLECT;
    return cvp_ref_warp(&warp);
}

static bool has_whole_factor_across(const planted *p) {
    return uses(p, CVP_INTERPOLATION_AREA) && p->input->cols % p->output->cols == 0 && p->input->rows > p->output->rows;
}

static void assumes_whole_factor_down(planted *p) {
    p->input->rows -= p->input->rows % p->output->rows;
}

static bool sums_u16_boxes(const planted *p) {
    return uses(p, CVP_INTERPOLATION_AREA) && input_is_u16(p) && p->input->cols % p->output->cols == 0 &&
           p->input->rows % p->output->rows == 0;
}

static void overflows_box_sums(planted *p) {
    const int64_t box = p->input->rows / p->output->rows * (p->input->cols / p->output->cols);
    for (int64_t row = 0; row < p->output->rows; row++) {
        for (int64_t i = 0; i < row_values(p->output); i++) {
            const double sum = value_at(p->output, row, i) * (double)box;
            set_value(p->output, row, i, remainder(sum, 0x1p32) / (double)box);
        }
    }
}

static bool is_cubic_u16(const planted *p) {
    return uses(p, CVP_INTERPOLATION_CUBIC) && input_is_u16(p);
}

static cvp_status stores_first_pass(planted *p) {
    const cvp_mat dst = *p->output;
    *p->output = scratch_matrix(p, p->input->rows, dst.cols, dst.channels, dst.type);
    CVP_TRY(run_reference(p));
    *p->input = *p->output, *p->output = dst;
    return run_reference(p);
}

static bool is_linear(const planted *p) {
    return uses(p, CVP_INTERPOLATION_LINEAR);
}

/* A table for a wider source is made anew, since it would lead out of the caller's memory. */
static void reuses_column_table(planted *p) {
    planted_state *table = p->state;
    if (table->has_kept && table->key == (double)p->output->cols)
        p->input->cols = cvp_min(p->input->cols, table->kept);
    table->has_kept = true, table->key = (double)p->output->cols, table->kept = p->input->cols;
}

/* clang-format off */
const fault resize_blunders[] = {
    {"resize-quad-window", &resize, SHAPE_EDGE, "picks four u8 pixels from a window of 16, however far it shrinks",
     .when = picks_quads, .after = picks_from_window},
    {"resize-reciprocal-step", &resize, PRECISION, "picks columns by the f64 reciprocal of the scale",
     .when = picks, .after = picks_by_reciprocal},
    {"resize-short-offset-table", &resize, SIZE_LIMIT, "keeps the offsets of colour pixels in 16 bits",
     .when = picks_colours, .after = picks_at_short_offsets},
    {"resize-averaged-averages", &resize, PRECISION, "halves four u8 channels by two rounded averages",
     .when = halves_words, .after = averages_averages},
    {"resize-quarter-as-area", &resize, CPU_DIVERGENCE, "takes area for linear when it quarters one channel",
     .when = quarters_gray, .before = takes_area},
    {"resize-doubling-mirrors", &resize, SHAPE_EDGE, "mirrors the edges in its cubic doubling of f32",
     .when = doubles_f32_cubically, .instead = mirrors_edges},
    {"resize-whole-across-only", &resize, SHAPE_EDGE, "sums whole boxes if the factor across is whole",
     .when = has_whole_factor_across, .before = assumes_whole_factor_down},
    {"resize-box-sum-s32", &resize, SIZE_LIMIT, "sums whole boxes of u16 in s32",
     .when = sums_u16_boxes, .after = overflows_box_sums},
    {"resize-stored-first-pass", &resize, PRECISION, "rounds and saturates u16 between its cubic passes",
     .when = is_cubic_u16, .instead = stores_first_pass},
    {"resize-table-by-output", &resize, STALE_STATE, "keeps its column table while the output keeps its width",
     .when = is_linear, .before = reuses_column_table},
    {0},
};
/* clang-format on */
