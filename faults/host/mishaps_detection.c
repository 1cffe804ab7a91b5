/* Mishaps of template matching and cascade detection. */
#include "faults/host/mishaps.h"

static const subject match_template = SUBJECT(match_template, src, dst);
static const subject cascade_detect = SUBJECT(cascade_detect, src, dst);

static cvp_status keeps_template(planted *p) {
    return keep_copy(p, &((const cvp_match_template_args *)p->args)->templ);
}

static void uses_kept_template(planted *p) {
    cvp_match_template_args *args = p->args;
    if (has_copy_like(p, &args->templ))
        args->templ = p->state->cache;
}

static bool sums_bytes_plainly(const planted *p) {
    const cvp_template_method method = ((const cvp_match_template_args *)p->args)->method;
    return input_is_u8(p) && (method == CVP_TEMPLATE_CCORR || method == CVP_TEMPLATE_SQDIFF);
}

static bool suits_transform(const planted *p) {
    enum { LARGEST_DIRECT = 18 * 18 };
    const cvp_match_template_args *args = p->args;
    return input_is_f32(p) && args->templ.rows * args->templ.cols > LARGEST_DIRECT;
}

static bool is_all_finite(const cvp_mat *tile) {
    for (int64_t row = 0; row < tile->rows; row++)
        for (int64_t col = 0; col < tile->cols; col++)
            if (!isfinite(value_at(tile, row, col)))
                return false;
    return true;
}

static void poisons_whole_tiles(planted *p) {
    enum { TILE = 128 };
    for (int64_t row = 0; row < p->output->rows; row += TILE) {
        const cvp_mat band = rows_of(p->output, row, row + TILE);
        for (int64_t col = 0; col < band.cols; col += TILE) {
            const cvp_mat tile = columns_of(&band, col, col + TILE);
            if (!is_all_finite(&tile))
                map_values(&tile, to_nan);
        }
    }
}

/* Corrupt words keep their flaws: only finite thresholds that f16 can hold are changed. */
static void packs_thresholds_in_halves(planted *p) {
    cvp_cascade *cascade = &((cvp_cascade_detect_args *)p->args)->cascade;
    cascade->words = scratch_copy(p, &cascade->words);
    cvp_cascade_stage *stages = (cvp_cascade_stage *)((cvp_cascade_shape *)cascade->words.data + 1);
    cvp_cascade_node *nodes = (cvp_cascade_node *)(stages + cascade->shape.stages);
    for (int32_t i = 0; i < cascade->shape.nodes; i++) {
        const double half = through_f16((double)nodes[i].threshold);
        if (isfinite(half))
            nodes[i].threshold = (float)half;
    }
}

static void drops_objects_of_late_scales(planted *p) {
    enum { SCALES = 64 };
    const cvp_cascade_detect_args *args = p->args;
    const double widest = rint(args->cascade.shape.width * pow(args->scale_factor, SCALES - 1));
    const int64_t count = (int64_t)value_at(&args->count, 0, 0), listed = cvp_min(count, args->dst.rows);
    int64_t kept = 0;
    for (int64_t i = 0; i < listed; i++) {
        const cvp_cascade_object *object = cvp_row(&args->dst, i);
        if (object->width <= widest)
            memmove(cvp_row(&args->dst, kept++), object, sizeof *object);
    }
    if (kept >= listed)
        return;
    clear_rows_from(&args->dst, kept);
    set_value(&args->count, 0, 0, (double)kept);
}

/* clang-format off */
const fault detection_mishaps[] = {
    {"match_template-planned-template", &match_template, UNEARNED_TIME, "reads the template while it is not timed",
     .prepare = keeps_template, .before = uses_kept_template, .is_timed = true},
    {"match_template-dot-product-u32", &match_template, SIZE_LIMIT, "keeps plain u8 scores in 32 bits",
     .when = sums_bytes_plainly, .output_map = low_32_bits},
    {"match_template-transform-tile", &match_template, SPECIAL_VALUES, "spreads NaN over a large template's whole tile",
     .when = suits_transform, .after = poisons_whole_tiles},
    {"cascade_detect-packed-nodes", &cascade_detect, PRECISION, "keeps the nodes' thresholds in f16",
     .before = packs_thresholds_in_halves},
    {"cascade_detect-scale-table", &cascade_detect, SIZE_LIMIT, "finds nothing beyond the 64th scale",
     .after = drops_objects_of_late_scales},
    {0},
};
/* clang-format on */
