/* Slips of the kind that fast paths make, in transposes, flips, pyramids and remapping. */
#include "faults/host/reported.h"

static const subject of_transpose = SUBJECT(transpose, src, dst);
static const subject of_flip = SUBJECT(flip, src, dst);
static const subject of_pyramid_build = SUBJECT(pyramid_build, src, layers);
static const subject of_pyramid_layer = SUBJECT(pyramid_layer, src, dst);
static const subject of_remap = SUBJECT(remap, src, dst);

static bool when_drops_tiles_after_last_group(const planted *p) {
    const cvp_transpose_args *a = p->args;
    return cvp_type_size(a->src.type) == 2 && a->src.rows > 512 && a->src.cols > 512;
}

static void drops_tiles_after_last_group(planted *p) {
    cvp_transpose_args *a = p->args;
    const int64_t rows = cvp_ceil_div(a->src.rows, 32) / 8 * 256;
    a->src = rows_of(&a->src, 0, rows);
    a->dst = columns_of(&a->dst, 0, rows);
}

static bool when_swaps_only_whole_chunks_in_place(const planted *p) {
    const cvp_flip_args *a = p->args;
    return is_in_place(p) && a->axis == CVP_FLIP_Y && a->src.cols > 4096;
}

static void swaps_only_whole_chunks_in_place(planted *p) {
    cvp_flip_args *a = p->args;
    a->src.cols -= a->src.cols % 4096;
    a->dst.cols = a->src.cols;
}

static bool when_skips_lone_column_in_place(const planted *p) {
    const cvp_flip_args *a = p->args;
    return is_in_place(p) && a->axis == CVP_FLIP_BOTH && a->src.cols == 1;
}

static bool when_ends_after_eight_layers(const planted *p) {
    const cvp_pyramid_build_args *a = p->args;
    return a->src.channels > 1;
}

static void ends_after_eight_layers(planted *p) {
    cvp_pyramid_build_args *a = p->args;
    a->count = (int32_t)cvp_min(a->count, 8);
}

static bool when_averages_u16_pairs_signed(const planted *p) {
    const cvp_pyramid_build_args *a = p->args;
    return input_is_u16(p) && a->src.channels == 2 && is_aligned(&a->src, VECTOR_BYTES) && a->count > 0 &&
           a->src.rows > 1 && a->src.cols > 1;
}

static void averages_u16_pairs_signed(planted *p) {
    const cvp_pyramid_build_args *a = p->args;
    const cvp_mat layer = a->layers[0];
    for (int64_t row = 0; row < layer.rows; row++)
        for (int64_t i = 0; i < row_values(&layer); i++) {
            if (i % 2 == 0)
                continue;
            int32_t negatives = 0;
            for (int32_t tap = 0; tap < 4; tap++)
                negatives += value_at(&a->src, 2 * row + tap / 2, 2 * i - 1 + tap % 2 * 2) > INT16_MAX;
            set_value(&layer, row, i, low_16_bits(value_at(&layer, row, i) + 0x1p16 - negatives * 0x1p14));
        }
}

static void passes_over_layer_of_equal_height(planted *p) {
    cvp_pyramid_layer_args *a = p->args;
    for (int32_t i = 0; i < a->count; i++)
        if (a->src.rows >> (i + 1) == a->dst.rows && a->src.cols >> (i + 1) > a->dst.cols)
            a->count = i;
}

static bool when_keeps_raw_constant_for_nan(const planted *p) {
    const cvp_remap_args *a = p->args;
    return a->src.type != a->dst.type;
}

static void keeps_raw_constant_for_nan(planted *p) {
    const cvp_remap_args *a = p->args;
    for (int64_t row = 0; row < a->dst.rows; row++)
        for (int64_t i = 0; i < row_values(&a->dst); i++)
            if (isnan(value_at(&a->map_x, row, i / a->dst.channels)))
                set_value(&a->dst, row, i, a->border_value[i % a->dst.channels]);
}

static bool when_clamps_far_cubic_positions(const planted *p) {
    const cvp_remap_args *a = p->args;
    return a->interpolation == CVP_INTERPOLATION_CUBIC &&
           (a->border == CVP_BORDER_REFLECT || a->border == CVP_BORDER_REFLECT101);
}

static void clamps_far_cubic_positions(planted *p) {
    cvp_remap_args *a = p->args;
    a->map_y = scratch_copy(p, &a->map_y);
    for (int64_t row = 0; row < a->map_y.rows; row++)
        for (int64_t i = 0; i < row_values(&a->map_y); i++) {
            const double y = value_at(&a->map_y, row, i);
            if (isfinite(y) && fabs(y) > 0x1p30)
                set_value(&a->map_y, row, i, copysign(0x1p30, y));
        }
}

static bool when_reads_both_maps_with_one_pitch(const planted *p) {
    const cvp_remap_args *a = p->args;
    return is_dense(&a->map_x);
}

static void reads_both_maps_with_one_pitch(planted *p) {
    cvp_remap_args *a = p->args;
    a->map_y.pitch = a->map_x.pitch;
}

static bool when_replicates_two_rows_for_reflect101(const planted *p) {
    const cvp_remap_args *a = p->args;
    return a->border == CVP_BORDER_REFLECT101 && a->src.rows == 2;
}

static void replicates_two_rows_for_reflect101(planted *p) {
    cvp_remap_args *a = p->args;
    a->map_y = scratch_copy(p, &a->map_y);
    for (int64_t row = 0; row < a->map_y.rows; row++)
        for (int64_t i = 0; i < row_values(&a->map_y); i++) {
            const double y = value_at(&a->map_y, row, i);
            if (isfinite(y))
                set_value(&a->map_y, row, i, fmin(fmax(y, 0), 1));
        }
}

const fault geometry_slips[] = {
    /* https://github.com/opencv/opencv/issues/26314 */
    {"transpose-drops-tiles-after-last-group", &of_transpose, SHAPE_EDGE,
     "large 16-bit images take tiles of 32 in groups of 8 rows, and a part group is left out",
     .when = when_drops_tiles_after_last_group, .before = drops_tiles_after_last_group},
    /* https://github.com/opencv/opencv/issues/17840 */
    {"flip-swaps-only-whole-chunks-in-place", &of_flip, ALIASING,
     "long rows change places through a buffer of 4,096 pixels, and the rest of each stays",
     .when = when_swaps_only_whole_chunks_in_place, .before = swaps_only_whole_chunks_in_place},
    /* https://github.com/opencv/opencv/issues/18347 */
    {"flip-skips-lone-column-in-place", &of_flip, SHAPE_EDGE,
     "both axes of a single column in place launch for half of no columns", .when = when_skips_lone_column_in_place,
     .instead = ignores_call},
    {"pyramid_build-ends-after-eight-layers", &of_pyramid_build, SIZE_LIMIT,
     "the fused kernel for several channels has room for eight layers", .when = when_ends_after_eight_layers,
     .before = ends_after_eight_layers},
    /* https://github.com/opencv/opencv/issues/20121 */
    {"pyramid_build-averages-u16-pairs-signed", &of_pyramid_build, SPECIAL_VALUES,
     "aligned two-channel u16 is unpacked with a signed shift, which spoils the second channel",
     .when = when_averages_u16_pairs_signed, .after = averages_u16_pairs_signed},
    {"pyramid_layer-passes-over-layer-of-equal-height", &of_pyramid_layer, SHAPE_EDGE,
     "a wider layer of exactly the wanted height is taken for too small", .before = passes_over_layer_of_equal_height},
    {"remap-keeps-raw-constant-for-nan", &of_remap, SPECIAL_VALUES,
     "a NaN position of a widened image gets the constant without its conversion to the source type",
     .when = when_keeps_raw_constant_for_nan, .after = keeps_raw_constant_for_nan},
    /* https://github.com/opencv/opencv/issues/21042 */
    {"remap-clamps-far-cubic-positions", &of_remap, SPECIAL_VALUES,
     "cubic positions are clamped to 2^30 before a reflecting border applies", .when = when_clamps_far_cubic_positions,
     .before = clamps_far_cubic_positions},
    /* https://github.com/opencv/opencv_contrib/pull/3167 */
    {"remap-reads-both-maps-with-one-pitch", &of_remap, ROI_PITCH,
     "a dense first map makes the second count as dense too", .when = when_reads_both_maps_with_one_pitch,
     .before = reads_both_maps_with_one_pitch},
    {"remap-replicates-two-rows-for-reflect101", &of_remap, SHAPE_EDGE,
     "the guard against a period of 0 also catches a source of two rows",
     .when = when_replicates_two_rows_for_reflect101, .before = replicates_two_rows_for_reflect101},
    {0}};
