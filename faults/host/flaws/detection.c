/* Flaws of SURF, template matching and cascades. */
#include "faults/host/pixels.h"

static const subject surf = SUBJECT(surf, image, found.keypoints);
static const subject surf_match = SUBJECT(surf_match, query_image, matches);
static const subject surf_hessian = SUBJECT(surf_hessian, integral, responses);
static const subject surf_describe = SUBJECT(surf_describe, image, descriptors);
static const subject match_template = SUBJECT(match_template, src, dst);
static const subject cascade_detect = SUBJECT(cascade_detect, src, dst);

enum { SMALLEST_SEARCHED_GRID = 23, TABLED_LAYERS = 6 };

static void keeps_octaves_of_first_image(planted *p) {
    const cvp_mat *first = p->state->calls > 0 ? &p->state->first_input : p->input;
    int32_t *octaves = &((cvp_surf_args *)p->args)->settings.octaves;
    while (*octaves > 1 && cvp_min(first->rows, first->cols) >> (*octaves - 1) < SMALLEST_SEARCHED_GRID)
        --*octaves;
}

/* The detector's own sizes are whole, so its records have no room for a fraction. */
static void rounds_given_sizes(planted *p) {
    cvp_mat *given = &((cvp_surf_args *)p->args)->given;
    if (cvp_is_empty(given))
        return;
    *given = scratch_copy(p, given);
    cvp_keypoint *keypoints = given->data;
    for (int64_t i = 0; i < given->rows; i++)
        keypoints[i].size = rintf(keypoints[i].size);
}

static cvp_status searches_as_many_as_queries(planted *p) {
    const cvp_surf_match_args *args = p->args;
    CVP_TRY(run_reference(p));
    const int64_t queries = (int64_t)value_at(&args->query.count, 0, 0);
    if (cvp_is_empty(&args->matches) || queries == 0 || queries >= args->train.descriptors.rows)
        return cvp_ok();
    cvp_knn_args knn = CVP_KNN_DEFAULTS;
    knn.query = args->query.descriptors;
    knn.train = rows_of(&args->train.descriptors, 0, queries);
    knn.index = args->index;
    knn.distance = args->distance;
    CVP_TRY(cvp_ref_knn(&knn));
    for (int64_t row = 0; row < args->matches.rows; row++) {
        const bool passes = value_at(&knn.index, row, 1) >= 0 &&
                            value_at(&knn.distance, row, 0) < args->ratio * value_at(&knn.distance, row, 1);
        set_value(&args->matches, row, 0, passes ? value_at(&knn.index, row, 0) : -1);
    }
    return cvp_ok();
}

static cvp_mat layer_of(const cvp_surf_hessian_args *args, const cvp_mat *stack, int32_t octave, int32_t layer) {
    const int64_t rows = args->integral.rows - 1;
    const int64_t first = cvp_surf_stack_row(rows, args->settings.layers, octave, layer);
    return rows_of(stack, first, first + (rows >> octave));
}

static void repeats_last_tabled_filter(planted *p) {
    const cvp_surf_hessian_args *args = p->args;
    const cvp_mat *stacks[] = {&args->responses, &args->traces};
    for (int32_t i = 0; i < CVP_COUNT(stacks) && !cvp_is_empty(p->output); i++)
        for (int32_t octave = 0; octave < args->settings.octaves; octave++)
            for (int32_t layer = TABLED_LAYERS; layer < args->settings.layers + 2; layer++) {
                const cvp_mat to = layer_of(args, stacks[i], octave, layer);
                const cvp_mat from = layer_of(args, stacks[i], octave, TABLED_LAYERS - 1);
                copy_view(&to, &from);
            }
}

/* Meant for the -1 of a keypoint that has no angle yet. */
static void zeroes_negative_angles(planted *p) {
    cvp_mat *given = &((cvp_surf_describe_args *)p->args)->keypoints;
    if (cvp_is_empty(given))
        return;
    *given = scratch_copy(p, given);
    cvp_keypoint *keypoints = given->data;
    for (int64_t i = 0; i < given->rows; i++)
        if (keypoints[i].angle < 0)
            keypoints[i].angle = 0;
}

/* The threshold suits grey levels, but not f32 images that run from 0 to 1. */
static bool has_faint_template(const planted *p) {
    const cvp_match_template_args *args = p->args;
    const cvp_mat *templ = &args->templ;
    if (args->method != CVP_TEMPLATE_CCOEFF_NORMED || templ->type != CVP_F32 || templ->channels != 1)
        return false;
    const double pixels = (double)(templ->rows * templ->cols);
    double mean = 0, mean_square = 0;
    for (int64_t row = 0; row < templ->rows; row++)
        for (int64_t col = 0; col < templ->cols; col++) {
            const double offset = value_at(templ, row, col) - value_at(templ, 0, 0);
            mean += offset / pixels;
            mean_square += offset * offset / pixels;
        }
    return mean_square - mean * mean < 1e-5;
}

static double score_of_flat_template(double score) {
    return isnan(score) ? score : 1;
}

static bool has_no_scale_left(const planted *p) {
    const cvp_cascade_detect_args *args = p->args;
    double scale = 1;
    while (true) {
        const double width = rint(args->cascade.shape.width * scale), height = rint(args->cascade.shape.height * scale);
        if (width > (double)args->src.cols || height > (double)args->src.rows)
            return true;
        if (width >= args->min_width && height >= args->min_height)
            return false;
        scale *= args->scale_factor;
    }
}

static void finds_nothing(planted *p) {
    const cvp_cascade_detect_args *args = p->args;
    clear_view(&args->dst);
    set_value(&args->count, 0, 0, fmin(value_at(&args->count, 0, 0), 0));
}

static void groups_for_largest(planted *p) {
    cvp_cascade_detect_args *args = p->args;
    if (args->largest_only && args->min_neighbours == 0)
        args->min_neighbours = 1;
}

/* clang-format off */
const fault detection_flaws[] = {
    {"surf-octaves-planned-for-first-image", &surf, STALE_STATE,
     "searches only the octaves that the first image had room for", .before = keeps_octaves_of_first_image},
    {"surf-given-sizes-made-whole", &surf, PRECISION, "rounds the sizes of given keypoints to whole numbers",
     .before = rounds_given_sizes},
    {"surf_match-train-ends-at-query-count", &surf_match, SHAPE_EDGE,
     "searches only as many train rows as there are queries", .instead = searches_as_many_as_queries},
    {"surf_hessian-filter-table-of-six", &surf_hessian, SIZE_LIMIT,
     "repeats the sixth filter in an octave's later layers", .after = repeats_last_tabled_filter},
    {"surf_describe-negative-angle-unset", &surf_describe, SPECIAL_VALUES, "takes every negative angle for 0",
     .before = zeroes_negative_angles},
    {"match_template-faint-template-scores-one", &match_template, PRECISION,
     "takes a grey f32 template for flat if its variance is below 1e-5", .when = has_faint_template,
     .output_map = score_of_flat_template},
    {"cascade_detect-nothing-above-last-scale", &cascade_detect, SHAPE_EDGE,
     "finds nothing if every scale is below the least size", .when = has_no_scale_left, .after = finds_nothing},
    {"cascade_detect-largest-forces-groups", &cascade_detect, CPU_DIVERGENCE,
     "groups the windows for the largest object even when told not to", .before = groups_for_largest},
    {0},
};
/* clang-format on */
