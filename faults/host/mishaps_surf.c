/* Mishaps of SURF and its stages. */
#include "faults/host/mishaps.h"

static const subject surf = MASKED_SUBJECT(surf, image, found.keypoints);
static const subject surf_match = SUBJECT(surf_match, query_image, matches);
static const subject surf_hessian = SUBJECT(surf_hessian, integral, responses);
static const subject surf_maxima = SUBJECT(surf_maxima, responses, candidates);
static const subject surf_refine = SUBJECT(surf_refine, responses, keypoints);
static const subject surf_orient = SUBJECT(surf_orient, integral, keypoints);
static const subject surf_describe = SUBJECT(surf_describe, image, descriptors);

static int64_t count_in(const cvp_mat *count) {
    return (int64_t)value_at(count, 0, 0);
}

static int64_t entries(const cvp_mat *list, const cvp_mat *count) {
    return cvp_max(cvp_min(count_in(count), list->rows), 0);
}

static cvp_status keeps_earlier_mask(planted *p) {
    const cvp_surf_args *args = p->args;
    if (has_mask(p))
        CVP_TRY(keep_copy(p, p->mask));
    else if (!cvp_is_given(&args->given) && has_copy_like(p, p->input))
        *p->mask = p->state->cache;
    return run_reference(p);
}

static void caps_detections(planted *p) {
    const cvp_surf_args *args = p->args;
    if (cvp_is_given(&args->given) || count_in(&args->found.count) <= UINT16_MAX)
        return;
    set_value(&args->found.count, 0, 0, UINT16_MAX);
    clear_rows_from(&args->found.keypoints, UINT16_MAX);
    const cvp_mat spare = rows_of(&args->found.descriptors, UINT16_MAX, args->found.descriptors.rows);
    map_values(&spare, to_nan);
}

static void passes_lone_neighbour(planted *p) {
    const cvp_surf_match_args *args = p->args;
    for (int64_t q = 0; q < args->matches.rows; q++)
        if (value_at(&args->index, q, 1) < 0)
            set_value(&args->matches, q, 0, value_at(&args->index, q, 0));
}

/* Both images are described at one pace, so the train rows beyond the queries' number are not yet there. */
static cvp_status waits_for_queries_alone(planted *p) {
    const cvp_surf_match_args *args = p->args;
    CVP_TRY(run_reference(p));
    const int64_t ready = entries(&args->query.keypoints, &args->query.count);
    if (ready == 0 || ready >= entries(&args->train.keypoints, &args->train.count))
        return cvp_ok();
    cvp_knn_args early = CVP_KNN_DEFAULTS;
    early.query = args->query.descriptors, early.train = rows_of(&args->train.descriptors, 0, ready);
    early.index = args->index, early.distance = args->distance;
    CVP_TRY(cvp_ref_knn(&early));
    for (int64_t q = 0; q < ready; q++) {
        const bool is_clear = value_at(&args->distance, q, 0) < args->ratio * value_at(&args->distance, q, 1);
        const bool has_two = value_at(&args->index, q, 1) >= 0;
        set_value(&args->matches, q, 0, is_clear && has_two ? value_at(&args->index, q, 0) : -1);
    }
    return cvp_ok();
}

static bool share_warp(const cvp_surf_candidate *a, const cvp_surf_candidate *b) {
    return a->octave == b->octave && a->layer == b->layer && a->row == b->row && a->col / WARP == b->col / WARP;
}

static void appends_two_per_warp(planted *p) {
    const cvp_surf_maxima_args *args = p->args;
    const int64_t listed = entries(&args->candidates, &args->count);
    int64_t kept = 0;
    for (int64_t i = 0; i < listed; i++) {
        const cvp_surf_candidate *next = cvp_row(&args->candidates, i);
        if (kept < 2 || !share_warp(next, cvp_row(&args->candidates, kept - 2)))
            memmove(cvp_row(&args->candidates, kept++), next, sizeof *next);
    }
    clear_rows_from(&args->candidates, kept);
    set_value(&args->count, 0, 0, (double)(count_in(&args->count) - listed + kept));
}

static float response_at(const cvp_mat *keypoints, int64_t row) {
    return ((const cvp_keypoint *)cvp_row(keypoints, row))->response;
}

static void reverses_equal_responses(planted *p) {
    const cvp_surf_refine_args *args = p->args;
    const int64_t listed = entries(&args->keypoints, &args->count);
    for (int64_t first = 0, end = 1; first < listed; first = end++) {
        while (end < listed && response_at(&args->keypoints, end) == response_at(&args->keypoints, first))
            end++;
        for (int64_t a = first, b = end - 1; a < b; a++, b--)
            swap_rows(&args->keypoints, a, b);
    }
}

static bool orients_upright(const planted *p) {
    return ((const cvp_surf_orient_args *)p->args)->settings.upright != 0;
}

static cvp_status keeps_every_keypoint(planted *p) {
    const cvp_surf_orient_args *args = p->args;
    const int64_t given = entries(&args->given, &args->given_count);
    clear_view(&args->keypoints);
    for (int64_t i = 0; i < cvp_min(given, args->keypoints.rows); i++) {
        cvp_keypoint *keypoint = cvp_row(&args->keypoints, i);
        memcpy(keypoint, cvp_row(&args->given, i), sizeof *keypoint);
        keypoint->angle = 270;
    }
    set_value(&args->count, 0, 0, (double)given);
    return cvp_ok();
}

static cvp_status samples_large_windows_fast(planted *p) {
    const float window_per_size = 2.8F, largest_window = 256;
    const cvp_surf_describe_args *args = p->args;
    CVP_TRY(run_reference(p));
    int32_t count = 1;
    cvp_surf_describe_args one = *args;
    one.settings.sampling = CVP_SAMPLING_FAST;
    one.count = cvp_mat_view(&count, 1, 1, 1, CVP_S32, CVP_HOST);
    for (int64_t i = 0; i < entries(&args->keypoints, &args->count); i++) {
        one.keypoints = row_of(&args->keypoints, i), one.descriptors = row_of(&args->descriptors, i);
        if (((const cvp_keypoint *)one.keypoints.data)->size * window_per_size > largest_window)
            CVP_TRY(cvp_ref_surf_describe(&one));
    }
    return cvp_ok();
}

static void divides_by_zero_length(planted *p) {
    for (int64_t i = 0; i < p->output->rows; i++) {
        const cvp_mat descriptor = row_of(p->output, i);
        int64_t zeros = 0;
        while (zeros < descriptor.cols && value_at(&descriptor, 0, zeros) == 0)
            zeros++;
        if (zeros == descriptor.cols)
            map_values(&descriptor, to_nan);
    }
}

/* clang-format off */
const fault surf_mishaps[] = {
    {"surf-mask-lingers", &surf, STALE_STATE, "applies an earlier call's mask to a call without one",
     .instead = keeps_earlier_mask},
    {"surf-detection-ceiling", &surf, SIZE_LIMIT, "detects at most 65,535 keypoints", .after = caps_detections},
    {"surf_match-unrivalled", &surf_match, SHAPE_EDGE, "passes the ratio test where there is no second neighbour",
     .after = passes_lone_neighbour},
    {"surf_match-train-stream", &surf_match, STREAM_ORDER, "matches once the queries are described, ready or not",
     .instead = waits_for_queries_alone},
    {"surf_hessian-float-texture", &surf_hessian, PRECISION, "fetches the integral as f32", .input_map = through_f32},
    {"surf_maxima-warp-slots", &surf_maxima, WARP_SYNC, "loses all but two of the candidates that one warp appends",
     .after = appends_two_per_warp},
    {"surf_refine-reversed-run", &surf_refine, ORDER_DEPENDENCE, "sorts upwards by response and reverses, ties too",
     .after = reverses_equal_responses},
    {"surf_orient-upright-unscreened", &surf_orient, UNCHECKED_INPUT, "drops no keypoint when upright",
     .when = orients_upright, .instead = keeps_every_keypoint},
    {"surf_describe-window-fallback", &surf_describe, CPU_DIVERGENCE, "samples windows over 256 pixels the fast way",
     .instead = samples_large_windows_fast},
    {"surf_describe-zero-length", &surf_describe, SPECIAL_VALUES, "normalises a flat patch's descriptor to NaN",
     .after = divides_by_zero_length},
    {0},
};
/* clang-format on */
