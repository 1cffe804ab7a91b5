/* Slips of the kind that fast paths make, in SURF. */
#include "faults/host/reported.h"

static const subject of_surf_hessian = SUBJECT(surf_hessian, integral, responses);
static const subject of_surf_maxima = MASKED_SUBJECT(surf_maxima, responses, candidates);
static const subject of_surf_describe = SUBJECT(surf_describe, image, descriptors);
static const subject of_surf = MASKED_SUBJECT(surf, image, found.keypoints);
static const subject of_surf_orient = SUBJECT(surf_orient, integral, keypoints);

static bool when_leaves_traces_of_small_octaves(const planted *p) {
    const cvp_surf_hessian_args *a = p->args;
    return a->settings.octaves > 4;
}

static cvp_status leaves_traces_of_small_octaves(planted *p) {
    const cvp_surf_hessian_args *a = p->args;
    const int64_t rows = a->integral.rows - 1, side = cvp_min(rows, a->integral.cols - 1);
    int32_t octave = 4;
    while (octave < a->settings.octaves && 9 << octave <= side)
        octave++;
    const cvp_mat rest = rows_of(&a->traces, cvp_surf_stack_row(rows, a->settings.layers, octave, 0), a->traces.rows),
                  held = scratch_copy(p, &rest);
    CVP_TRY(run_reference(p));
    copy_view(&rest, &held);
    return cvp_ok();
}

static bool when_admits_threshold_under_mask(const planted *p) {
    const cvp_surf_maxima_args *a = p->args;
    return has_mask(p) && a->settings.threshold > 0;
}

static void admits_threshold_under_mask(planted *p) {
    cvp_surf_maxima_args *a = p->args;
    a->settings.threshold = nextafterf(a->settings.threshold, 0);
}

static bool when_leaves_spare_rows_of_empty_list(const planted *p) {
    const cvp_surf_describe_args *a = p->args;
    return a->settings.length == 128 && value_at(&a->count, 0, 0) == 0;
}

static bool when_cuts_given_to_capacity_first(const planted *p) {
    const cvp_surf_args *a = p->args;
    return a->given.rows > a->found.keypoints.rows && a->found.keypoints.rows > 0;
}

static void cuts_given_to_capacity_first(planted *p) {
    cvp_surf_args *a = p->args;
    a->given.rows = a->found.keypoints.rows;
}

static bool when_keeps_given_angle_if_upright(const planted *p) {
    const cvp_surf_orient_args *a = p->args;
    return a->settings.upright;
}

static void keeps_given_angle_if_upright(planted *p) {
    const cvp_surf_orient_args *a = p->args;
    const int64_t kept = cvp_min((int64_t)value_at(&a->count, 0, 0), a->keypoints.rows);
    if (value_at(&a->count, 0, 0) != value_at(&a->given_count, 0, 0))
        return;
    for (int64_t row = 0; row < kept; row++) {
        const cvp_keypoint *given = cvp_row(&a->given, row);
        cvp_keypoint *result = cvp_row(&a->keypoints, row);
        if (given->angle >= 0)
            result->angle = given->angle;
    }
}

const fault surf_slips[] = {
    {"surf_hessian-leaves-traces-of-small-octaves", &of_surf_hessian, STALE_STATE,
     "an octave after the fourth in which no filter fits is not launched, and its traces are not cleared",
     .when = when_leaves_traces_of_small_octaves, .instead = leaves_traces_of_small_octaves},
    /* https://github.com/opencv/opencv_contrib/issues/3377 */
    {"surf_maxima-admits-threshold-under-mask", &of_surf_maxima, CPU_DIVERGENCE,
     "the masked kernel admits a response equal to the threshold", .when = when_admits_threshold_under_mask,
     .before = admits_threshold_under_mask},
    {"surf_describe-leaves-spare-rows-of-empty-list", &of_surf_describe, STALE_STATE,
     "a count of 0 returns before the spare rows of 128 values are marked",
     .when = when_leaves_spare_rows_of_empty_list, .instead = ignores_call},
    /* https://github.com/kornia/kornia-rs/pull/1090 */
    {"surf-cuts-given-to-capacity-first", &of_surf, SIZE_LIMIT,
     "given keypoints are cut to the capacity before any is dropped or counted",
     .when = when_cuts_given_to_capacity_first, .before = cuts_given_to_capacity_first},
    {"surf_orient-keeps-given-angle-if-upright", &of_surf_orient, CPU_DIVERGENCE,
     "an upright list that loses nothing is copied, and only missing angles become 270",
     .when = when_keeps_given_angle_if_upright, .after = keeps_given_angle_if_upright},
    {0}};
