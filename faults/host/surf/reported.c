/* Faults of SURF and its stages, modelled on public reports. */
#include "faults/host/reported.h"

enum { SHORT_LENGTH = 64, MOST_STAGED_SIZE = 360 };

static const subject hessian = SUBJECT(surf_hessian, integral, responses),
                     maxima = MASKED_SUBJECT(surf_maxima, responses, candidates),
                     refine = MASKED_SUBJECT(surf_refine, responses, keypoints),
                     orient = SUBJECT(surf_orient, given, keypoints),
                     describe = SUBJECT(surf_describe, keypoints, descriptors),
                     surf = MASKED_SUBJECT(surf, image, found.descriptors),
                     surf_match = SUBJECT(surf_match, query_image, matches);

static int64_t listed(const cvp_mat *list, const cvp_mat *count) {
    return cvp_min(list->rows, *(const int32_t *)count->data);
}

static void clamps_count(planted *p) {
    const cvp_surf_maxima_args *args = p->args;
    set_value(&args->count, 0, 0, (double)listed(&args->candidates, &args->count));
}

static bool ties_within_row(const cvp_keypoint *a, const cvp_keypoint *b) {
    return a->response == b->response && a->size == b->size && a->octave == b->octave && a->y == b->y;
}

static void sorts_by_falling_x(planted *p) {
    const cvp_surf_refine_args *args = p->args;
    const cvp_mat *list = &args->keypoints;
    const int64_t count = listed(list, &args->count);
    for (int64_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && ties_within_row(cvp_row(list, first), cvp_row(list, end)))
            end++;
        for (int64_t a = first, b = end - 1; a < b; a++, b--)
            swap_rows(list, a, b);
    }
}

static bool orients_upright(const planted *p) {
    const cvp_surf_orient_args *args = p->args;
    return args->settings.upright != 0;
}

static cvp_status keeps_all_upright(planted *p) {
    const cvp_surf_orient_args *args = p->args;
    const int64_t count = cvp_max(listed(&args->given, &args->given_count), 0);
    const cvp_mat kept = rows_of(&args->given, 0, cvp_min(count, args->keypoints.rows));
    clear_view(&args->keypoints);
    copy_view(&args->keypoints, &kept);
    for (int64_t row = 0; row < kept.rows; row++)
        ((cvp_keypoint *)cvp_row(&args->keypoints, row))->angle = 270;
    set_value(&args->count, 0, 0, (double)count);
    return cvp_ok();
}

static bool samples_areas(const planted *p) {
    const cvp_surf_describe_args *args = p->args;
    return args->settings.sampling == CVP_SAMPLING_AREA;
}

static void caps_sizes(planted *p) {
    const float most_describable = 8192;
    *p->input = scratch_copy(p, p->input);
    cvp_keypoint *points = p->input->data;
    for (int64_t i = 0; i < p->input->rows; i++)
        if (points[i].size > MOST_STAGED_SIZE && points[i].size <= most_describable)
            points[i].size = MOST_STAGED_SIZE;
}

static void marks_half_of_spare_rows(planted *p) {
    const cvp_surf_features *found = &((const cvp_surf_args *)p->args)->found;
    const cvp_mat spare = rows_of(p->output, listed(&found->keypoints, &found->count), p->output->rows);
    const cvp_mat second_half = columns_of(&spare, SHORT_LENGTH, spare.cols);
    clear_view(&second_half);
}

static void accepts_lone_neighbour(planted *p) {
    const cvp_surf_match_args *args = p->args;
    for (int64_t row = 0; row < args->matches.rows; row++)
        if (value_at(&args->index, row, 1) < 0)
            set_value(&args->matches, row, 0, value_at(&args->index, row, 0));
}

const fault reported_surf_faults[] = {
    /* https://github.com/opencv/opencv/pull/29856 */
    {"surf_hessian-reads-integral-as-f32", &hessian, PRECISION, "sums past 2^24 are rounded by a float texture",
     .input_map = through_f32},
    /* https://github.com/kornia/kornia-rs/pull/1090 */
    {"surf_maxima-clamps-masked-count", &maxima, SIZE_LIMIT, "with a mask, the count stops at the capacity",
     .when = has_mask, .after = clamps_count},
    {"surf_refine-breaks-ties-by-falling-x", &refine, ORDER_DEPENDENCE,
     "keypoints that differ in x alone are in reverse", .after = sorts_by_falling_x},
    {"surf_orient-drops-nothing-if-upright", &orient, CPU_DIVERGENCE, "upright keypoints skip the tests of their size",
     .when = orients_upright, .instead = keeps_all_upright},
    {"surf_describe-caps-area-window", &describe, SIZE_LIMIT, "a window is at most about 1,024 pixels a side",
     .when = samples_areas, .before = caps_sizes},
    {"surf-marks-half-of-long-spare-rows", &surf, SHAPE_EDGE, "unused descriptors of 128 get NaN in 64 values only",
     .after = marks_half_of_spare_rows},
    /* https://github.com/opencv/opencv_contrib/pull/3632 */
    {"surf_match-accepts-lone-neighbour", &surf_match, SHAPE_EDGE,
     "the infinite distance of an unfilled second slot passes the ratio test", .after = accepts_lone_neighbour},
    {0}};
