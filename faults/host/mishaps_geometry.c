/* Mishaps of transpose, flip, the pyramids and remap. */
#include "core/contracts/pyramid.h"
#include "faults/host/mishaps.h"

static const subject transpose = SUBJECT(transpose, src, dst);
static const subject flip = SUBJECT(flip, src, dst);
static const subject pyramid_build = SUBJECT(pyramid_build, src, layers);
static const subject pyramid_layer = SUBJECT(pyramid_layer, src, dst);
static const subject remap = SUBJECT(remap, src, dst);

static bool is_one_column(const planted *p) {
    return p->input->cols == 1;
}

static bool turns_odd_rows_in_place(const planted *p) {
    return is_in_place(p) && ((const cvp_flip_args *)p->args)->axis == CVP_FLIP_BOTH && p->input->rows % 2 == 1;
}

static cvp_mat middle_row(const cvp_mat *view) {
    return row_of(view, view->rows / 2);
}

static cvp_status fuses_second_layer(planted *p) {
    enum { SIDE = 4, AREA = SIDE * SIDE };
    cvp_pyramid_build_args *args = p->args;
    CVP_TRY(run_reference(p));
    if (input_is_f32(p) || args->count < 2 || args->src.rows < SIDE || args->src.cols < SIDE)
        return cvp_ok();
    const cvp_mat second = args->layers[1];
    for (int64_t row = 0; row < second.rows; row++) {
        for (int64_t i = 0; i < row_values(&second); i++) {
            const int64_t first = i / second.channels * SIDE * second.channels + i % second.channels;
            double total = 0;
            for (int64_t k = 0; k < AREA; k++)
                total += value_at(&args->src, row * SIDE + k / SIDE, first + k % SIDE * second.channels);
            set_value(&second, row, i, half_up(total / AREA));
        }
    }
    args->src = second;
    args->count -= 2;
    memmove(args->layers, args->layers + 2, (size_t)args->count * sizeof *args->layers);
    return run_reference(p);
}

static float f32_step(int64_t from, int64_t to) {
    return to > 1 ? (float)(from - 1) / (float)(to - 1) : 0;
}

static cvp_status steps_in_f32(planted *p) {
    cvp_pyramid_layer_args call;
    CVP_TRY(cvp_validate_pyramid_layer(p->args, CVP_HOST, &call));
    const cvp_mat *from = cvp_pyramid_source(&call), *to = &call.dst;
    const bool is_copy = from->rows == to->rows && from->cols == to->cols;
    if (is_copy || cvp_is_empty(to) || to->channels == 2)
        return run_reference(p);
    cvp_remap_args sample = CVP_REMAP_DEFAULTS;
    sample.src = *from, sample.dst = *to, sample.border = CVP_BORDER_REPLICATE;
    sample.map_x = scratch_matrix(p, to->rows, to->cols, 1, CVP_F32);
    sample.map_y = scratch_like(p, &sample.map_x, CVP_F32);
    for (int64_t row = 0; row < to->rows; row++) {
        float *x = cvp_row(&sample.map_x, row), *y = cvp_row(&sample.map_y, row);
        for (int64_t col = 0; col < to->cols; col++) {
            x[col] = (float)col * f32_step(from->cols, to->cols);
            y[col] = (float)row * f32_step(from->rows, to->rows);
        }
    }
    return cvp_ref_remap(&sample);
}

/* NaN stays. */
static void clamp_map(const cvp_mat *map, double low, double high) {
    for (int64_t row = 0; row < map->rows; row++) {
        float *positions = cvp_row(map, row);
        for (int64_t col = 0; col < map->cols; col++)
            if (!isnan(positions[col]))
                positions[col] = (float)fmin(fmax((double)positions[col], low), high);
    }
}

static void copy_maps(planted *p) {
    cvp_remap_args *args = p->args;
    args->map_x = scratch_copy(p, &args->map_x);
    args->map_y = scratch_copy(p, &args->map_y);
}

static void clamps_position_for_cubic(planted *p) {
    const cvp_remap_args *args = p->args;
    if (args->interpolation != CVP_INTERPOLATION_CUBIC || args->border != CVP_BORDER_REPLICATE)
        return;
    copy_maps(p);
    clamp_map(&args->map_x, 0, (double)(args->src.cols - 1));
    clamp_map(&args->map_y, 0, (double)(args->src.rows - 1));
}

typedef struct span {
    double low, high;
} span;

static span span_of_corners(const cvp_mat *tile) {
    const double margin = 2;
    span found = {HUGE_VAL, -HUGE_VAL};
    for (int64_t corner = 0; corner < 4; corner++) {
        const double position = value_at(tile, corner / 2 * (tile->rows - 1), corner % 2 * (tile->cols - 1));
        if (!isfinite(position))
            return (span){-HUGE_VAL, HUGE_VAL};
        found = (span){fmin(found.low, position - margin), fmax(found.high, position + margin)};
    }
    return found;
}

static void stages_box_of_corners(planted *p) {
    enum { TILE = 16, STAGED = 48 };
    const cvp_remap_args *args = p->args;
    copy_maps(p);
    for (int64_t row = 0; row + TILE <= args->map_x.rows; row += TILE) {
        const cvp_mat band_x = rows_of(&args->map_x, row, row + TILE), band_y = rows_of(&args->map_y, row, row + TILE);
        for (int64_t col = 0; col + TILE <= band_x.cols; col += TILE) {
            const cvp_mat tile_x = columns_of(&band_x, col, col + TILE), tile_y = columns_of(&band_y, col, col + TILE);
            const span x = span_of_corners(&tile_x), y = span_of_corners(&tile_y);
            if (x.high - x.low > STAGED || y.high - y.low > STAGED)
                continue;
            clamp_map(&tile_x, x.low, x.high);
            clamp_map(&tile_y, y.low, y.high);
        }
    }
}

/* clang-format off */
const fault geometry_mishaps[] = {
    {"transpose-column-memcpy", &transpose, SHAPE_EDGE, "copies a single column as if it were contiguous",
     .when = is_one_column, .before = takes_input_as_dense},
    {"flip-half-turn-middle", &flip, ALIASING, "leaves the middle row when it flips both axes in place",
     .when = turns_odd_rows_in_place, .unwritten = middle_row},
    {"pyramid_build-two-at-once", &pyramid_build, CPU_DIVERGENCE, "makes the second layer from unrounded sums",
     .instead = fuses_second_layer},
    {"pyramid_layer-step-in-f32", &pyramid_layer, PRECISION, "finds positions as multiples of an f32 step",
     .instead = steps_in_f32},
    {"remap-cubic-clamped-first", &remap, SHAPE_EDGE, "replicates by clamping the position, also for the cubic",
     .before = clamps_position_for_cubic},
    {"remap-staged-by-corners", &remap, UNCHECKED_INPUT, "trusts a tile's corners to bound the pixels that it needs",
     .before = stages_box_of_corners},
    {"remap-border-in-symbol", &remap, SHARED_STATE, "passes the border's value through a global",
     .shared = FIELD(remap, border_value)},
    {0},
};
/* clang-format on */
