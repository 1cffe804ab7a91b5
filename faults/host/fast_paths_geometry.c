/* Flaws in the specialised paths of transpose, flip, pyramids and remap. */
#include "faults/host/fast_paths.h"

enum { STAGED_BYTES = 16384, FUSED_LAYERS = 6, TILE_COLS = 32, TILE_ROWS = 8, LANES = 8, WIDE = 640 };

static const subject transpose = SUBJECT(transpose, src, dst), flip = SUBJECT(flip, src, dst),
                     build = SUBJECT(pyramid_build, src, layers), layer = SUBJECT(pyramid_layer, src, dst),
                     remap = SUBJECT(remap, src, dst);

static bool is_u8_rgb_frame(const planted *p) {
    return has_format(p->input, CVP_U8, 3) && is_frame(p->input) && both_are_aligned(p, WORD_BYTES);
}

static void reverses_ragged_pixels(planted *p) {
    for (int64_t row = 0; row < p->output->rows; row++)
        for (int64_t col = p->output->cols / WORD_BYTES * WORD_BYTES; col < p->output->cols; col++)
            for (int64_t channel = 0; channel < 3; channel++)
                set_value(p->output, row, col * 3 + channel, value_at(p->input, col, row * 3 + 2 - channel));
}

static bool mirrors_long_rows_in_place(const planted *p) {
    const cvp_flip_args *a = p->args;
    return is_in_place(p) && a->axis == CVP_FLIP_X && cvp_row_bytes(p->input) > INT64_C(2) * STAGED_BYTES;
}

static cvp_mat unstaged_middle(const cvp_mat *view) {
    const int64_t staged = STAGED_BYTES / (view->channels * cvp_type_size(view->type));
    return columns_of(view, staged, view->cols - staged);
}

static bool turns_frame_into_dense(const planted *p) {
    const cvp_flip_args *a = p->args;
    return a->axis == CVP_FLIP_BOTH && is_frame(p->input) && is_dense(p->output) && has_format(p->input, CVP_U8, 4);
}

static double block_mean(const cvp_mat *from, int64_t row, int64_t index, int64_t side) {
    const int64_t first = index / from->channels * side * from->channels + index % from->channels;
    double sum = 0;
    for (int64_t y = 0; y < side; y++)
        for (int64_t x = 0; x < side; x++)
            sum += value_at(from, row * side + y, first + x * from->channels);
    return sum / (double)(side * side);
}

static void shrink(const cvp_mat *to, const cvp_mat *from, int64_t side, double (*finish)(double mean)) {
    for (int64_t row = 0; row < to->rows; row++)
        for (int64_t i = 0; i < row_values(to); i++)
            set_value(to, row, i, finish(block_mean(from, row, i, side)));
}

static int32_t layers_made(const cvp_mat *base, int32_t count) {
    int32_t made = 0;
    while (made < count && cvp_min(base->rows, base->cols) >> (made + 1) > 0)
        made++;
    return made;
}

static bool is_fusable_frame(const planted *p) {
    const cvp_pyramid_build_args *a = p->args;
    const bool divides = a->src.rows % 4 == 0 && a->src.cols % 4 == 0;
    return has_format(p->input, CVP_U8, 4) && is_frame(p->input) && divides && a->count >= 2;
}

static void fuses_two_layers(planted *p) {
    const cvp_pyramid_build_args *a = p->args;
    shrink(&a->layers[1], &a->src, 4, half_up);
    for (int32_t i = 2; i < layers_made(&a->src, a->count); i++)
        shrink(&a->layers[i], &a->layers[i - 1], 2, half_up);
}

static bool is_wide_f32_quad(const planted *p) {
    const cvp_pyramid_build_args *a = p->args;
    return has_format(p->input, CVP_F32, 4) && a->src.cols >= WIDE && layers_made(&a->src, a->count) > 0;
}

static double overflowing(double mean) {
    return through_f32(4 * mean) / 4;
}

static void adds_before_scaling(planted *p) {
    const cvp_pyramid_build_args *a = p->args;
    for (int32_t i = 0; i < layers_made(&a->src, a->count); i++)
        shrink(&a->layers[i], i > 0 ? &a->layers[i - 1] : &a->src, 2, overflowing);
}

static void rounds_deep_layers_to_even(planted *p) {
    const cvp_pyramid_build_args *a = p->args;
    for (int32_t i = FUSED_LAYERS; i < layers_made(&a->src, a->count); i++)
        shrink(&a->layers[i], &a->layers[i - 1], 2, rint);
}

static const cvp_mat *last_layer(const cvp_pyramid_layer_args *a) {
    const int32_t made = layers_made(&a->src, a->count);
    return made > 0 ? &a->layers[made - 1] : &a->src;
}

static bool halves_last_layer(const planted *p) {
    const cvp_mat *last = last_layer(p->args);
    return input_is_u8(p) && last->rows == 2 * p->output->rows && last->cols == 2 * p->output->cols;
}

static void averages_blocks(planted *p) {
    shrink(p->output, last_layer(p->args), 2, half_up);
}

static bool suits_texture(const planted *p) {
    const cvp_remap_args *a = p->args;
    const bool is_native = a->interpolation == CVP_INTERPOLATION_LINEAR && a->border == CVP_BORDER_REPLICATE;
    return is_native && has_format(p->input, CVP_U16, 1) && is_frame(p->input) && is_aligned(p->input, TILE_COLS);
}

static double in_256ths(double position) {
    return ldexp(rint(ldexp(position, 8)), -8);
}

static void quantises_maps(planted *p) {
    cvp_remap_args *a = p->args;
    map_copy(p, &a->map_x, in_256ths);
    map_copy(p, &a->map_y, in_256ths);
}

static bool widens_cubic_rgb(const planted *p) {
    const cvp_remap_args *a = p->args;
    return a->interpolation == CVP_INTERPOLATION_CUBIC && has_format(p->input, CVP_U8, 3) && a->dst.type == CVP_F32;
}

static double within_u8(double value) {
    return fmin(fmax(value, 0), UINT8_MAX);
}

static bool is_wide_nearest(const planted *p) {
    const cvp_remap_args *a = p->args;
    return a->interpolation == CVP_INTERPOLATION_NEAREST && a->dst.cols >= WIDE && a->src.channels == 1;
}

static void rounds_tail_away(planted *p) {
    cvp_remap_args *a = p->args;
    a->map_x = scratch_copy(p, &a->map_x);
    const cvp_mat tail = columns_of(&a->map_x, body_values(&a->map_x, LANES), a->map_x.cols);
    map_values(&tail, round);
}

static bool is_constant_frame(const planted *p) {
    const cvp_remap_args *a = p->args;
    return a->border == CVP_BORDER_CONSTANT && a->interpolation == CVP_INTERPOLATION_LINEAR && is_frame(p->output);
}

static bool lies_outside(const cvp_remap_args *a, int64_t row, int64_t col) {
    const double x = value_at(&a->map_x, row, col), y = value_at(&a->map_y, row, col);
    return x <= -1 || y <= -1 || x >= (double)a->src.cols || y >= (double)a->src.rows;
}

static void culls_tiles(planted *p) {
    cvp_remap_args *a = p->args;
    a->map_x = scratch_copy(p, &a->map_x);
    for (int64_t top = 0; top + TILE_ROWS <= a->dst.rows; top += TILE_ROWS) {
        for (int64_t left = 0; left + TILE_COLS <= a->dst.cols; left += TILE_COLS) {
            const int64_t bottom = top + TILE_ROWS - 1, right = left + TILE_COLS - 1;
            const cvp_mat tile = tile_of(&a->map_x, top, left, TILE_ROWS, TILE_COLS);
            if (lies_outside(a, top, left) && lies_outside(a, top, right) && lies_outside(a, bottom, left) &&
                lies_outside(a, bottom, right))
                fill_view(&tile, (double)NAN);
        }
    }
}

const fault fast_path_geometry_faults[] = {
    {"transpose-swaps-rgb-after-last-quad", &transpose, SHAPE_EDGE,
     "in an aligned RGB frame, the rows after the last four swap red and blue", .when = is_u8_rgb_frame,
     .after = reverses_ragged_pixels},
    /* https://github.com/opencv/opencv/issues/17840 */
    {"flip-stages-only-ends-of-long-rows", &flip, ALIASING,
     "in place, only 16 KiB from each end of a row are exchanged", .when = mirrors_long_rows_in_place,
     .unwritten = unstaged_middle},
    /* https://github.com/opencv/opencv_contrib/pull/3167 */
    {"flip-turns-pitched-rgba-frame-as-flat", &flip, ROI_PITCH,
     "an RGBA frame is reversed as one row if dst alone is dense", .when = turns_frame_into_dense,
     .before = takes_input_as_dense},
    {"pyramid_build-fuses-two-rgba-layers", &build, PRECISION,
     "the second layer of an RGBA frame comes from unrounded sums", .when = is_fusable_frame,
     .after = fuses_two_layers},
    {"pyramid_build-overflows-wide-f32-quads", &build, SPECIAL_VALUES,
     "wide f32 images of four channels are added before they are scaled", .when = is_wide_f32_quad,
     .after = adds_before_scaling},
    {"pyramid_build-rounds-deep-u16-to-even", &build, PRECISION,
     "the kernel for u16 layers after the sixth rounds ties to even", .when = input_is_u16,
     .after = rounds_deep_layers_to_even},
    {"pyramid_layer-averages-exact-half", &layer, CPU_DIVERGENCE,
     "exactly half the last u8 layer is made of 2 x 2 means", .when = halves_last_layer, .after = averages_blocks},
    {"remap-samples-u16-frames-by-texture", &remap, PRECISION,
     "aligned grey u16 frames are interpolated with fractions of 8 bits", .when = suits_texture,
     .before = quantises_maps},
    {"remap-saturates-widened-cubic-rgb", &remap, PRECISION, "cubic u8 RGB loses its overshoot although dst is f32",
     .when = widens_cubic_rgb, .output_map = within_u8},
    {"remap-rounds-nearest-tail-away", &remap, SHAPE_EDGE,
     "the scalar tail of a wide grey row rounds half columns away from 0", .when = is_wide_nearest,
     .before = rounds_tail_away},
    {"remap-culls-tiles-by-corners", &remap, SHAPE_EDGE,
     "a tile of a frame is all border if its four corners lie outside", .when = is_constant_frame,
     .before = culls_tiles},
    {0}};
