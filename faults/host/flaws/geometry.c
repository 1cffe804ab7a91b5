/* Flaws of remap. */
#include "faults/host/pixels.h"

static const subject remap = SUBJECT(remap, src, dst);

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

/* clang-format off */
const fault geometry_flaws[] = {
    {"remap-folded-position-clamped-taps", &remap, SHAPE_EDGE, "mirrors a cubic's position but clamps its taps",
     .when = mirrors_for_cubic, .before = folds_position_and_clamps_taps},
    {"remap-one-row-has-no-outside", &remap, SHAPE_EDGE, "ignores the constant above and below a source of one row",
     .before = collapses_y_of_one_row},
    {0},
};
/* clang-format on */
