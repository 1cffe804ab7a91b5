/* Flaws in the specialised paths of SURF. */
#include "faults/host/fast_paths.h"

enum { FUSED_OCTAVES = 4, ONE_BLOCK = 1024, SORTED_IN_BLOCK = 2048, EXTENDED = 128 };

static const subject hessian = SUBJECT(surf_hessian, integral, responses),
                     refine = SUBJECT(surf_refine, responses, keypoints),
                     describe = SUBJECT(surf_describe, image, descriptors),
                     surf = MASKED_SUBJECT(surf, image, found.keypoints),
                     pair = SUBJECT(surf_match, query_image, matches);

static bool has_late_octaves(const planted *p) {
    const cvp_surf_hessian_args *a = p->args;
    return a->settings.octaves > FUSED_OCTAVES && !cvp_is_empty(&a->traces);
}

static void narrows_late_traces(planted *p) {
    const cvp_surf_hessian_args *a = p->args;
    const int64_t first = cvp_surf_stack_row(a->integral.rows - 1, a->settings.layers, FUSED_OCTAVES, 0);
    const cvp_mat late = rows_of(&a->traces, first, a->traces.rows);
    map_values(&late, through_f16);
}

static bool has_many_candidates(const planted *p) {
    const cvp_surf_refine_args *a = p->args;
    return value_at(&a->candidate_count, 0, 0) > SORTED_IN_BLOCK && a->keypoints.rows > 0;
}

static cvp_status cuts_before_sorting(planted *p) {
    cvp_surf_refine_args *a = p->args;
    CVP_TRY(run_reference(p));
    if (value_at(&a->count, 0, 0) <= (double)a->keypoints.rows)
        return cvp_ok();
    a->count = scratch_copy(p, &a->count);
    a->candidates = rows_of(&a->candidates, 0, cvp_max(SORTED_IN_BLOCK, a->keypoints.rows));
    return run_reference(p);
}

static bool is_upright_fast_extended(const planted *p) {
    const cvp_surf_settings *s = &((const cvp_surf_describe_args *)p->args)->settings;
    return s->upright && s->sampling == CVP_SAMPLING_FAST && s->length == EXTENDED;
}

static void follows_angle(planted *p) {
    ((cvp_surf_describe_args *)p->args)->settings.upright = 0;
}

static bool has_masked_frame(const planted *p) {
    return has_mask(p) && is_frame(p->input) && is_dense(p->input);
}

static void takes_mask_as_dense(planted *p) {
    p->mask->pitch = cvp_row_bytes(p->mask);
}

static void compares_squares(planted *p) {
    const cvp_surf_match_args *a = p->args;
    if (fmin(value_at(&a->train.count, 0, 0), (double)a->train.keypoints.rows) <= SORTED_IN_BLOCK)
        return;
    for (int64_t row = ONE_BLOCK; row < a->matches.rows; row++) {
        const double nearest = value_at(&a->distance, row, 0), second = value_at(&a->distance, row, 1);
        if (isfinite(second) && nearest * nearest < a->ratio * second * second)
            set_value(&a->matches, row, 0, value_at(&a->index, row, 0));
    }
}

const fault fast_path_surf_faults[] = {
    {"surf_hessian-stages-late-traces-in-f16", &hessian, PRECISION,
     "the kernel for octaves after the fourth passes traces through f16", .when = has_late_octaves,
     .after = narrows_late_traces},
    /* https://github.com/kornia/kornia-rs/pull/1090 */
    {"surf_refine-cuts-long-list-before-sort", &refine, ORDER_DEPENDENCE,
     "over 2,048 candidates are cut to a short capacity before they are sorted", .when = has_many_candidates,
     .instead = cuts_before_sorting},
    {"surf_describe-turns-upright-fast-128", &describe, CPU_DIVERGENCE,
     "fast descriptors of 128 follow the angle although upright is set", .when = is_upright_fast_extended,
     .before = follows_angle},
    /* https://github.com/opencv/opencv_contrib/pull/3167 */
    {"surf-gives-mask-pitch-of-dense-frame", &surf, ROI_PITCH,
     "the mask of a dense frame is read with the frame's pitch", .when = has_masked_frame,
     .before = takes_mask_as_dense},
    {
        "surf_match-tests-squares-in-later-batches",
        &pair,
        PRECISION,
        "with over 2,048 train rows, queries after the first 1,024 test the ratio on squares",
        .after = compares_squares,
    },
    {0}};
