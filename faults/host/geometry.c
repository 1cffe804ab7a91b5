/* Faults of transpose and flip. */
#include <string.h>

#include "cvparity/geometry.h"
#include "faults/host/sets.h"

static const subject transpose = SUBJECT(transpose, src, dst);
static const subject flip = SUBJECT(flip, src, dst);

static cvp_mat corner_of_partial_tile(const cvp_mat *view) {
    const bool is_partial = view->rows > 128 && view->cols > 128;
    const cvp_mat bottom = rows_of(view, is_partial ? view->rows / 128 * 128 : view->rows, view->rows);
    return columns_of(&bottom, view->cols / 128 * 128, view->cols);
}

static cvp_flip_axis axis_of(const planted *p) {
    return ((const cvp_flip_args *)p->args)->axis;
}

static void reverses_channels(planted *p) {
    const cvp_mat *dst = p->output;
    if (axis_of(p) == CVP_FLIP_Y || dst->type != CVP_U8 || dst->channels != 2)
        return;
    for (int64_t row = 0; row < dst->rows; row++)
        for (int64_t i = 0; i < 2 * dst->cols; i += 2) {
            const double first = value_at(dst, row, i);
            set_value(dst, row, i, value_at(dst, row, i + 1));
            set_value(dst, row, i + 1, first);
        }
}

static bool has_middle_row_in_place(const planted *p) {
    return is_in_place(p) && axis_of(p) == CVP_FLIP_BOTH && p->output->rows % 2 == 1;
}

static cvp_mat middle_row(const cvp_mat *view) {
    return rows_of(view, view->rows / 2, view->rows / 2 + 1);
}

static bool swaps_rows_in_place(const planted *p) {
    return is_in_place(p) && axis_of(p) == CVP_FLIP_Y && p->output->rows > 1 && p->output->cols > 0;
}

static void overwrites_first_row(planted *p) {
    memcpy(cvp_row(p->output, 0), cvp_row(p->output, p->output->rows - 1), (size_t)cvp_row_bytes(p->output));
}

/* clang-format off */
const fault geometry_faults[] = {
    {"transpose-corner-tile", &transpose, SHAPE_EDGE, "skips the tile that is partial in both directions",
     .unwritten = corner_of_partial_tile},
    {"transpose-odd-pitch", &transpose, ROI_PITCH, "rounds the source's pitch down to words", .before = rounds_pitch_down},
    {"transpose-whole-words", &transpose, ROI_PITCH, "ends each row with a whole word", .after = writes_whole_words},
    {"transpose-minus-zero", &transpose, SPECIAL_VALUES, "moves f32 through an addition, which loses -0",
     .when = input_is_f32, .output_map = without_minus_zero},
    {"transpose-tall", &transpose, SIZE_LIMIT, "stops after 65,535 rows", .unwritten = rows_past_grid},

    {"flip-channels", &flip, CPU_DIVERGENCE, "reverses the bytes of two-channel u8, not its pixels",
     .after = reverses_channels},
    {"flip-middle-row", &flip, ALIASING, "leaves the middle row alone when it flips both ways in place",
     .when = has_middle_row_in_place, .unwritten = middle_row},
    {"flip-overwritten-row", &flip, ALIASING, "overwrites the first row before it reads it in place",
     .when = swaps_rows_in_place, .before = overwrites_first_row},
    {"flip-tail", &flip, SHAPE_EDGE, "skips a pixel after a multiple of 16", .unwritten = vector_tail},
    {0},
};
/* clang-format on */
