/* Flaws in the specialised paths of template matching and cascades. */
#include "faults/host/fast_paths.h"

enum { TRANSFORM_AREA = 18 * 18, TRANSFORM_TILE = 64, SHARED_BYTES = 48 << 10, BLOCK_THREADS = 256 };

static const subject scores = SUBJECT(match_template, src, dst), templates = SUBJECT(match_template, templ, dst),
                     cascade = SUBJECT(cascade_detect, src, dst);

static bool is_large_rgb_sqdiff(const planted *p) {
    const cvp_match_template_args *a = p->args;
    return a->method == CVP_TEMPLATE_SQDIFF && has_format(&a->src, CVP_U8, 3) && pixels_of(&a->templ) >= TRANSFORM_AREA;
}

static void cancels_against_energy(planted *p) {
    const cvp_match_template_args *a = p->args;
    double energy = 0;
    for (int64_t row = 0; row < a->templ.rows; row++)
        for (int64_t i = 0; i < row_values(&a->templ); i++)
            energy += pow(value_at(&a->templ, row, i), 2);
    for (int64_t row = 0; row < a->dst.rows; row++)
        for (int64_t col = 0; col < a->dst.cols; col++)
            set_value(&a->dst, row, col, through_f32(value_at(&a->dst, row, col) + energy) - through_f32(energy));
}

static bool correlates_by_transform(const planted *p) {
    const cvp_match_template_args *a = p->args;
    return a->method == CVP_TEMPLATE_CCORR && input_is_f32(p) && pixels_of(&a->templ) >= TRANSFORM_AREA;
}

static bool holds_nan(const cvp_mat *view) {
    for (int64_t row = 0; row < view->rows; row++)
        for (int64_t col = 0; col < view->cols; col++)
            if (isnan(value_at(view, row, col)))
                return true;
    return false;
}

static void spreads_nan(planted *p) {
    for (int64_t top = 0; top < p->output->rows; top += TRANSFORM_TILE) {
        for (int64_t left = 0; left < p->output->cols; left += TRANSFORM_TILE) {
            const cvp_mat tile = tile_of(p->output, top, left, TRANSFORM_TILE, TRANSFORM_TILE);
            if (holds_nan(&tile))
                fill_view(&tile, (double)NAN);
        }
    }
}

static bool outgrows_shared_memory(const planted *p) {
    const cvp_match_template_args *a = p->args;
    return a->method == CVP_TEMPLATE_CCOEFF_NORMED && a->templ.rows * cvp_row_bytes(&a->templ) > SHARED_BYTES;
}

static bool has_minimum_size(const planted *p) {
    const cvp_cascade_detect_args *a = p->args;
    return a->min_width > 0 && is_frame(p->input);
}

static void skips_levels_by_width(planted *p) {
    ((cvp_cascade_detect_args *)p->args)->min_height = 0;
}

static void saturates_neighbours(planted *p) {
    const int64_t column = CVP_CASCADE_OBJECT_COLUMNS - 1;
    for (int64_t row = 0; row < p->output->rows; row++)
        set_value(p->output, row, column, fmin(value_at(p->output, row, column), UINT8_MAX));
}

static bool keeps_largest(const planted *p) {
    return ((const cvp_cascade_detect_args *)p->args)->largest_only && p->output->rows > 0;
}

static cvp_status searches_first_block(planted *p) {
    cvp_cascade_detect_args all = *(cvp_cascade_detect_args *)p->args;
    CVP_TRY(run_reference(p));
    if (value_at(&all.count, 0, 0) != 1)
        return cvp_ok();
    all.largest_only = 0;
    all.dst = scratch_view(p, BLOCK_THREADS, CVP_CASCADE_OBJECT_COLUMNS, 1, CVP_S32);
    all.count = scratch_view(p, 1, 1, 1, CVP_S32);
    CVP_TRY(cvp_ref_cascade_detect(&all));
    if (value_at(&all.count, 0, 0) <= BLOCK_THREADS)
        return cvp_ok();
    const cvp_cascade_object *objects = all.dst.data, *best = objects;
    for (int32_t i = 1; i < BLOCK_THREADS; i++)
        if (objects[i].width * objects[i].height > best->width * best->height)
            best = &objects[i];
    memcpy(p->output->data, best, sizeof *best);
    return cvp_ok();
}

const fault fast_path_detection_faults[] = {
    /* https://github.com/opencv/opencv/issues/21786 */
    {"match_template-cancels-large-rgb-sqdiff", &scores, PRECISION,
     "sqdiff of a large RGB template is rounded at the size of its energy", .when = is_large_rgb_sqdiff,
     .after = cancels_against_energy},
    {"match_template-spreads-nan-over-tile", &scores, SPECIAL_VALUES,
     "f32 ccorr of a large template spreads a NaN over its transform's tile", .when = correlates_by_transform,
     .after = spreads_nan},
    {"match_template-keeps-large-centred-template", &templates, STALE_STATE,
     "ccoeff_normed keeps a template of over 48 KiB by its address", .when = outgrows_shared_memory,
     .before = caches_input_by_address},
    /* https://github.com/opencv/opencv/issues/6693 */
    {"cascade_detect-skips-frame-levels-by-width", &cascade, CPU_DIVERGENCE,
     "on frames, min_height is ignored once min_width is set", .when = has_minimum_size,
     .before = skips_levels_by_width},
    {"cascade_detect-counts-neighbours-in-a-byte", &cascade, SIZE_LIMIT, "a group reports at most 255 windows",
     .after = saturates_neighbours},
    {"cascade_detect-seeks-largest-in-one-block", &cascade, SIZE_LIMIT, "largest_only looks at the first 256 objects",
     .when = keeps_largest, .instead = searches_first_block},
    {0}};
