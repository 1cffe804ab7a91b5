/* Faults of transposes, flips, pyramids and remapping, modelled on public reports. */
#include "faults/host/reported.h"

enum { TILE = 32 };

static const subject transpose = SUBJECT(transpose, src, dst), flip = SUBJECT(flip, src, dst),
                     build = SUBJECT(pyramid_build, src, layers), layer = SUBJECT(pyramid_layer, src, dst),
                     remap = SUBJECT(remap, src, dst);

static bool is_one_column(const planted *p) {
    return p->input->cols == 1 && is_dense(p->output);
}

static bool has_tiles_of_wide_pixels(const planted *p) {
    const cvp_mat *src = p->input;
    return src->channels * cvp_type_size(src->type) > VECTOR_BYTES && src->rows > TILE && src->cols > TILE;
}

static cvp_mat corner_tile(const cvp_mat *view) {
    const cvp_mat bottom = rows_of(view, view->rows / TILE * TILE, view->rows);
    return columns_of(&bottom, view->cols / TILE * TILE, view->cols);
}

static bool turns_odd_rows_in_place(const planted *p) {
    const cvp_flip_args *args = p->args;
    return is_in_place(p) && args->axis == CVP_FLIP_BOTH && args->src.rows % 2 == 1 && args->src.cols % 2 == 0;
}

static cvp_mat middle_row(const cvp_mat *view) {
    return rows_of(view, view->rows / 2, view->rows / 2 + 1);
}

static bool mirrors_vectors_of_byte_pairs(const planted *p) {
    const cvp_flip_args *args = p->args;
    return args->axis != CVP_FLIP_Y && cvp_type_size(args->src.type) == 1 && args->src.channels == 2 &&
           cvp_row_bytes(&args->src) % VECTOR_BYTES == 0 && both_are_aligned(p, VECTOR_BYTES);
}

static void takes_bytes_as_pixels(planted *p) {
    p->input->cols = p->output->cols = row_values(p->input);
    p->input->channels = p->output->channels = 1;
}

static bool builds_from_aligned_u8_quads(const planted *p) {
    const cvp_pyramid_build_args *args = p->args;
    return input_is_u8(p) && args->src.channels == 4 && args->count > 0 && args->src.rows > 1 && args->src.cols > 1 &&
           is_aligned(&args->src, VECTOR_BYTES);
}

/* Each pair of rows becomes its rounded mean, so that the first layer rounds twice. */
static void averages_rows_first(planted *p) {
    *p->input = scratch_copy(p, p->input);
    for (int64_t row = 0; row + 1 < p->input->rows; row += 2) {
        uint8_t *upper = cvp_row(p->input, row), *lower = cvp_row(p->input, row + 1);
        for (int64_t i = 0; i < body_values(p->input, 2 * (int64_t)VECTOR_BYTES); i++)
            upper[i] = lower[i] = (uint8_t)((upper[i] + lower[i] + 1) / 2);
    }
}

static const cvp_mat *chosen_layer(const cvp_pyramid_layer_args *args) {
    const cvp_mat *chosen = &args->src;
    for (int32_t i = 0; i < args->count && chosen->rows / 2 >= args->dst.rows && chosen->cols / 2 >= args->dst.cols;
         i++)
        chosen = &args->layers[i];
    return chosen;
}

static bool is_as_wide_as_layer(const planted *p) {
    return !cvp_is_empty(p->output) && chosen_layer(p->args)->cols == p->output->cols;
}

static cvp_status copies_top_of_layer(planted *p) {
    const cvp_mat top = rows_of(chosen_layer(p->args), 0, p->output->rows);
    copy_view(p->output, &top);
    return cvp_ok();
}

static bool is_narrower_than_layer(const planted *p) {
    return !cvp_is_empty(p->output) && chosen_layer(p->args)->cols > p->output->cols;
}

static void clamps_wrapped_positions(planted *p) {
    const int64_t last = chosen_layer(p->args)->cols - 1;
    const cvp_mat first = first_column(p->output);
    for (int64_t col = INT32_MAX / last + 1; col < p->output->cols; col++) {
        const cvp_mat column = columns_of(p->output, col, col + 1);
        copy_view(&column, &first);
    }
}

static bool takes_nearest(const planted *p) {
    const cvp_remap_args *args = p->args;
    return args->interpolation == CVP_INTERPOLATION_NEAREST;
}

static double saturated_s16(double value) {
    return isfinite(value) ? fmin(fmax(value, INT16_MIN), INT16_MAX) : value;
}

static void narrows_positions(planted *p) {
    cvp_remap_args *args = p->args;
    map_copy(p, &args->map_x, saturated_s16);
    map_copy(p, &args->map_y, saturated_s16);
}

static bool wraps_nearest(const planted *p) {
    const cvp_remap_args *args = p->args;
    return takes_nearest(p) && args->border == CVP_BORDER_WRAP;
}

/* height - (-y % height) is the height itself for a negative multiple, and is then clamped. */
static void misses_negative_periods(planted *p) {
    cvp_remap_args *args = p->args;
    args->map_y = scratch_copy(p, &args->map_y);
    float *positions = args->map_y.data;
    for (int64_t i = 0; i < args->map_y.rows * args->map_y.cols; i++) {
        const double row = rint((double)positions[i]);
        if (row < 0 && fmod(row, (double)args->src.rows) == 0)
            positions[i] = -1;
    }
}

static bool replicates(const planted *p) {
    const cvp_remap_args *args = p->args;
    return args->border == CVP_BORDER_REPLICATE;
}

static void clamps_nan_rows(planted *p) {
    cvp_remap_args *args = p->args;
    map_copy(p, &args->map_y, nan_as_zero);
}

static cvp_status accepts_dst_on_map_y(planted *p, cvp_status refusal) {
    const cvp_remap_args *args = p->args;
    cvp_remap_args apart = *args;
    if (!args->dst.data || args->dst.data != args->map_y.data || args->map_y.rows != args->map_x.rows ||
        args->map_y.cols != args->map_x.cols || args->map_y.type != CVP_F32 || args->map_y.channels != 1 ||
        args->map_y.pitch < cvp_row_bytes(&args->map_y))
        return refusal;
    apart.map_y = args->map_x;
    if (cvp_validate("remap", &apart, CVP_HOST).code != CVP_OK)
        return refusal;
    apart.map_y = scratch_copy(p, &args->map_y);
    return cvp_ref_remap(&apart);
}

const fault reported_geometry_faults[] = {
    {"transpose-copies-column-as-flat", &transpose, ROI_PITCH, "one column is copied flat into a dense row",
     .when = is_one_column, .before = takes_input_as_dense},
    {"transpose-skips-corner-of-wide-pixels", &transpose, SHAPE_EDGE,
     "with pixels of over 16 bytes, the tile that is partial both ways is left out", .when = has_tiles_of_wide_pixels,
     .unwritten = corner_tile},
    /* https://github.com/opencv/opencv/issues/18347 */
    {"flip-leaves-middle-row-of-even-width", &flip, ALIASING,
     "in place on both axes, the middle row is reversed only if the width is odd too", .when = turns_odd_rows_in_place,
     .unwritten = middle_row},
    {"flip-reverses-byte-pairs-as-bytes", &flip, SHAPE_EDGE, "aligned whole vectors of two 8-bit channels swap them",
     .when = mirrors_vectors_of_byte_pairs, .before = takes_bytes_as_pixels},
    {"pyramid_build-averages-averages-of-u8", &build, PRECISION, "aligned u8 of four channels rounds after each axis",
     .when = builds_from_aligned_u8_quads, .before = averages_rows_first},
    {"pyramid_layer-copies-on-equal-width", &layer, SHAPE_EDGE, "a layer of the right width is cropped to the height",
     .when = is_as_wide_as_layer, .instead = copies_top_of_layer},
    {"pyramid_layer-wraps-column-product", &layer, SIZE_LIMIT, "column x source width overflows 31 bits",
     .when = is_narrower_than_layer, .after = clamps_wrapped_positions},
    /* https://github.com/opencv/opencv/issues/18224 */
    {"remap-keeps-nearest-positions-in-s16", &remap, SIZE_LIMIT, "nearest saturates its positions to 16 bits",
     .when = takes_nearest, .before = narrows_positions},
    /* https://github.com/nothings/stb/pull/1106 */
    {"remap-wraps-negative-period-to-last-row", &remap, SHAPE_EDGE,
     "nearest takes the last row at a negative multiple of the height", .when = wraps_nearest,
     .before = misses_negative_periods},
    {"remap-replicates-for-nan-row", &remap, SPECIAL_VALUES, "under replicate, a NaN in `map_y` is clamped to row 0",
     .when = replicates, .before = clamps_nan_rows},
    /* https://github.com/opencv/opencv/issues/19704 */
    {"remap-accepts-dst-on-second-map", &remap, UNCHECKED_INPUT, "the test for overlap leaves out `map_y`",
     .refused = accepts_dst_on_map_y},
    {0}};
