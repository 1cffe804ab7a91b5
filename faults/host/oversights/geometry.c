/* Oversights of transpose, remap and the pyramids. */
#include "faults/host/pixels.h"

static const subject transpose = SUBJECT(transpose, src, dst);
static const subject remap = SUBJECT(remap, src, dst);
static const subject pyramid_build = SUBJECT(pyramid_build, src, layers);
static const subject pyramid_layer = SUBJECT(pyramid_layer, src, dst);

enum { TILE = 32, QUAD = 4, LARGE_SIDE = 256 };

static bool has_many_whole_tiles(const planted *p) {
    const cvp_mat *src = p->input;
    return src->rows % TILE == 0 && src->cols % TILE == 0 && cvp_min(src->rows, src->cols) >= LARGE_SIDE;
}

/* Block (x, y) takes tile (x + y, x), which reaches every tile only in a square grid. */
static cvp_status orders_tiles_diagonally(planted *p) {
    const int64_t across = p->input->cols / TILE, down = p->input->rows / TILE;
    for (int64_t y = 0; y < cvp_min(across, down) * TILE; y++)
        for (int64_t x = 0; x < p->input->cols; x++)
            if ((x / TILE - y / TILE + across) % across < down)
                memcpy(pixel_at(p->output, x, y), pixel_at(p->input, y, x), (size_t)pixel_bytes(p->input));
    return cvp_ok();
}

static bool takes_nearest(const planted *p) {
    return ((const cvp_remap_args *)p->args)->interpolation == CVP_INTERPOLATION_NEAREST && !cvp_is_empty(p->output);
}

static void infers_runs_from_ends(planted *p) {
    cvp_remap_args *args = p->args;
    args->map_x = scratch_copy(p, &args->map_x), args->map_y = scratch_copy(p, &args->map_y);
    for (int64_t y = 0; y < args->dst.rows; y++)
        for (int64_t x = 0; x + QUAD <= args->dst.cols; x += QUAD) {
            float *cols = (float *)cvp_row(&args->map_x, y) + x, *rows = (float *)cvp_row(&args->map_y, y) + x;
            if (rintf(cols[QUAD - 1]) - rintf(cols[0]) != QUAD - 1 || rintf(rows[QUAD - 1]) != rintf(rows[0]))
                continue;
            for (int32_t i = 1; i < QUAD - 1; i++)
                cols[i] = rintf(cols[0]) + (float)i, rows[i] = rows[0];
        }
}

static bool wraps_power_of_two_width(const planted *p) {
    return takes_nearest(p) && ((const cvp_remap_args *)p->args)->border == CVP_BORDER_WRAP &&
           (p->input->cols & (p->input->cols - 1)) == 0;
}

static void wraps_rows_by_mask(planted *p) {
    cvp_remap_args *args = p->args;
    args->map_y = scratch_copy(p, &args->map_y);
    for (int64_t y = 0; y < args->dst.rows; y++)
        for (int64_t x = 0; x < args->dst.cols; x++) {
            const double row = rint(value_at(&args->map_y, y, x));
            if (fabs(row) < 0x1p31 && (row < 0 || row >= (double)args->src.rows))
                set_value(&args->map_y, y, x, (double)((int64_t)row & (args->src.rows - 1)));
        }
}

static bool adds_short_lanes(const planted *p) {
    return input_is_u16(p) && p->input->channels % 2 == 0;
}

static cvp_status sums_blocks_in_u16(planted *p) {
    const cvp_pyramid_build_args *args = p->args;
    const cvp_mat *from = &args->src;
    for (int32_t layer = 0; layer < args->count && from->rows > 1 && from->cols > 1; layer++) {
        const cvp_mat *to = &args->layers[layer];
        for (int64_t y = 0; y < to->rows; y++) {
            const uint16_t *upper = cvp_row(from, 2 * y), *lower = cvp_row(from, 2 * y + 1);
            uint16_t *means = cvp_row(to, y);
            for (int64_t i = 0; i < row_values(to); i++) {
                const int64_t left = 2 * i - i % to->channels, right = left + to->channels;
                means[i] = (uint16_t)(upper[left] + upper[right] + lower[left] + lower[right] + 2) / 4;
            }
        }
        from = to;
    }
    return cvp_ok();
}

/* A layer that divides the base exactly then looks too small, so the one before it serves. */
static void picks_layer_by_last_pixel(planted *p) {
    cvp_pyramid_layer_args *args = p->args;
    int32_t usable = 0;
    while (usable < args->count && args->dst.cols << (usable + 1) <= args->src.cols - 1 &&
           args->dst.rows << (usable + 1) <= args->src.rows - 1)
        usable++;
    args->count = usable;
}

static bool has_output(const planted *p) {
    return !cvp_is_empty(p->output);
}

/* clang-format off */
const fault geometry_oversights[] = {
    {"transpose-diagonal-order-needs-square", &transpose, SHAPE_EDGE,
     "walks the tiles of a large matrix in an order that covers only a square",
     .when = has_many_whole_tiles, .instead = orders_tiles_diagonally},
    {"remap-run-inferred-from-its-ends", &remap, SPECIAL_VALUES,
     "copies four pixels in a row if the first and the last lie three apart",
     .when = takes_nearest, .before = infers_runs_from_ends},
    {"remap-rows-wrapped-by-bit-mask", &remap, SHAPE_EDGE, "wraps both axes with a mask if the width is a power of two",
     .when = wraps_power_of_two_width, .before = wraps_rows_by_mask},
    {"pyramid_build-u16-lanes-wrap", &pyramid_build, PRECISION, "adds pairs of u16 channels in packed 16-bit lanes",
     .when = adds_short_lanes, .instead = sums_blocks_in_u16},
    {"pyramid_layer-scale-from-last-pixel", &pyramid_layer, SHAPE_EDGE,
     "chooses the layer from the base's last pixel instead of its size",
     .when = has_output, .before = picks_layer_by_last_pixel},
    {0},
};
/* clang-format on */
