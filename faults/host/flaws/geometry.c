/* Flaws of flip, transpose, remap and pyramids. */
#include "faults/host/flaws/flaws.h"

static const subject flip = SUBJECT(flip, src, dst);
static const subject transpose = SUBJECT(transpose, src, dst);
static const subject remap = SUBJECT(remap, src, dst);
static const subject pyramid_build = SUBJECT(pyramid_build, src, layers);
static const subject pyramid_layer = SUBJECT(pyramid_layer, src, dst);

static bool turns_odd_rows_in_place(const planted *p) {
    return !cvp_is_empty(p->input) && is_in_place(p) && p->input->rows % 2 == 1 &&
           ((const cvp_flip_args *)p->args)->axis == CVP_FLIP_BOTH;
}

/* The middle row is its own partner, so each of its pairs is swapped from both ends. */
static cvp_status swaps_middle_row_twice(planted *p) {
    CVP_TRY(run_reference(p));
    cvp_flip_args again = CVP_FLIP_DEFAULTS;
    again.src = again.dst = row_of(p->output, p->output->rows / 2);
    return cvp_ref_flip(&again);
}

/* A vector's transpose has its values in the same order, so a plain copy seems enough. */
static bool is_column(const planted *p) {
    return p->input->cols == 1 && p->input->rows > 1;
}

static bool mirrors_for_cubic(const planted *p) {
    const cvp_remap_args *args = p->args;
    return args->border == CVP_BORDER_REFLECT101 && args->interpolation == CVP_INTERPOLATION_CUBIC &&
           !cvp_is_empty(&args->dst);
}

/* An infinite position becomes NaN, which gives the constant as it should. */
static void fold_map(planted *p, cvp_mat *map, int64_t side) {
    *map = scratch_copy(p, map);
    const double period = (double)cvp_max(2 * (side - 1), 1);
    for (int64_t row = 0; row < map->rows; row++)
        for (int64_t col = 0; col < map->cols; col++)
            set_value(map, row, col, fabs(remainder(value_at(map, row, col), period)));
}

static void folds_position_and_clamps_taps(planted *p) {
    cvp_remap_args *args = p->args;
    fold_map(p, &args->map_x, args->src.cols);
    fold_map(p, &args->map_y, args->src.rows);
    args->border = CVP_BORDER_REPLICATE;
}

static double zero_if_finite(double value) {
    return isfinite(value) ? 0 : value;
}

/* Positions are normalised by the side less one, and scaled back. */
static void collapses_y_of_one_row(planted *p) {
    cvp_remap_args *args = p->args;
    if (args->src.rows == 1 && args->border == CVP_BORDER_CONSTANT && !cvp_is_empty(&args->dst))
        map_copy(p, &args->map_y, zero_if_finite);
}

static bool has_two_u16_lanes(const planted *p) {
    return input_is_u16(p) && p->input->channels == 2;
}

static double packed_average(double a, double b) {
    return ceil((a + b) / 2);
}

static double average_in_row(const cvp_mat *from, int64_t row, int64_t index) {
    return packed_average(value_at(from, row, index), value_at(from, row, index + from->channels));
}

static cvp_status averages_averages(planted *p) {
    const cvp_pyramid_build_args *args = p->args;
    const cvp_mat *from = &args->src;
    for (int32_t layer = 0; layer < args->count && from->rows > 1 && from->cols > 1; layer++) {
        const cvp_mat *to = &args->layers[layer];
        for (int64_t row = 0; row < to->rows; row++)
            for (int64_t i = 0; i < row_values(to); i++) {
                const int64_t left = 2 * i - i % to->channels;
                const double upper = average_in_row(from, 2 * row, left);
                set_value(to, row, i, packed_average(upper, average_in_row(from, 2 * row + 1, left)));
            }
        from = to;
    }
    return cvp_ok();
}

static void crops_layer_of_equal_width(planted *p) {
    const cvp_pyramid_layer_args *args = p->args;
    if (cvp_is_empty(&args->dst))
        return;
    const cvp_mat *from = &args->src;
    for (int32_t i = 0; i < args->count && from->rows / 2 >= args->dst.rows && from->cols / 2 >= args->dst.cols; i++)
        from = &args->layers[i];
    if (from->cols == args->dst.cols) {
        const cvp_mat top = rows_of(from, 0, args->dst.rows);
        copy_view(&args->dst, &top);
    }
}

/* clang-format off */
const fault geometry_flaws[] = {
    {"flip-middle-row-swapped-back", &flip, ALIASING, "swaps the middle row back when it flips both axes in place",
     .when = turns_odd_rows_in_place, .instead = swaps_middle_row_twice},
    {"transpose-cut-out-column-copied-flat", &transpose, ROI_PITCH, "copies a single column as if it were dense",
     .when = is_column, .before = takes_input_as_dense},
    {"remap-folded-position-clamped-taps", &remap, SHAPE_EDGE, "mirrors a cubic's position but clamps its taps",
     .when = mirrors_for_cubic, .before = folds_position_and_clamps_taps},
    {"remap-one-row-has-no-outside", &remap, SHAPE_EDGE, "ignores the constant above and below a source of one row",
     .before = collapses_y_of_one_row},
    {"pyramid_build-u16-lanes-round-twice", &pyramid_build, PRECISION,
     "averages two rounded averages for u16 with two channels", .when = has_two_u16_lanes,
     .instead = averages_averages},
    {"pyramid_layer-equal-width-is-cropped", &pyramid_layer, SHAPE_EDGE,
     "copies the top of a layer that has the right width", .after = crops_layer_of_equal_width},
    {0},
};
/* clang-format on */
