/* The reference SURF: its stages, one after the other. */
#include <stdlib.h>

#include "core/contracts/surf.h"
#include "cvparity/reduce.h"

typedef struct between_stages {
    cvp_mat integral, responses, traces, candidates, detected;
} between_stages;

static cvp_status allocate(cvp_mat *mat, int64_t rows, int64_t cols, cvp_type type) {
    free(mat->data);
    *mat = cvp_mat_view(malloc((size_t)(rows * cols * cvp_type_size(type)) + 1), rows, cols, 1, type, CVP_HOST);
    return mat->data ? cvp_ok() : cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for SURF's intermediate results");
}

static cvp_mat count_view(int32_t *count) {
    return cvp_mat_view(count, 1, 1, 1, CVP_S32, CVP_HOST);
}

static cvp_status find_candidates(const cvp_surf_args *call, between_stages *work, int32_t *count) {
    /* A guess that suits photographs, and if it is short, the true count. */
    for (int64_t room = call->image.rows * call->image.cols / 64;; room = *count) {
        CVP_TRY(allocate(&work->candidates, room, CVP_CANDIDATE_COLUMNS, CVP_S32));
        const cvp_surf_maxima_args maxima = {sizeof maxima, call->settings,   call->image.rows, work->responses,
                                             call->mask,    work->candidates, count_view(count)};
        CVP_TRY(cvp_ref_surf_maxima(&maxima));
        if (*count <= room)
            return cvp_ok();
    }
}

static cvp_status detect(const cvp_surf_args *call, between_stages *work, int32_t *count) {
    const int64_t stack_rows = cvp_surf_stack_row(call->image.rows, call->settings.layers, call->settings.octaves, 0);
    CVP_TRY(allocate(&work->responses, stack_rows, call->image.cols, CVP_F32));
    CVP_TRY(allocate(&work->traces, stack_rows, call->image.cols, CVP_F32));
    const cvp_surf_hessian_args hessian = {sizeof hessian, call->settings, work->integral, work->responses,
                                           work->traces};
    CVP_TRY(cvp_ref_surf_hessian(&hessian));

    int32_t candidates = 0;
    CVP_TRY(find_candidates(call, work, &candidates));
    CVP_TRY(allocate(&work->detected, candidates, CVP_KEYPOINT_COLUMNS, CVP_F32));
    const cvp_surf_refine_args refine = {sizeof refine,  call->settings,   call->image.rows, work->responses,
                                         work->traces,   call->mask,       work->candidates, count_view(&candidates),
                                         work->detected, count_view(count)};
    return cvp_ref_surf_refine(&refine);
}

static cvp_status run_stages(const cvp_surf_args *call, between_stages *work) {
    CVP_TRY(allocate(&work->integral, call->image.rows + 1, call->image.cols + 1, CVP_U32));
    const cvp_integral_args integral = {sizeof integral, call->image, work->integral};
    CVP_TRY(cvp_ref_integral(&integral));

    const bool is_given = cvp_is_given(&call->given);
    int32_t count = (int32_t)call->given.rows;
    if (!is_given)
        CVP_TRY(detect(call, work, &count));
    const cvp_surf_features *found = &call->found;
    const cvp_surf_orient_args orient = {
        sizeof orient,      call->settings,   work->integral, is_given ? call->given : work->detected,
        count_view(&count), found->keypoints, found->count};
    CVP_TRY(cvp_ref_surf_orient(&orient));
    const cvp_surf_describe_args describe = {sizeof describe,  call->settings, call->image,
                                             found->keypoints, found->count,   found->descriptors};
    return cvp_is_given(&found->descriptors) ? cvp_ref_surf_describe(&describe) : cvp_ok();
}

cvp_status cvp_ref_surf(const cvp_surf_args *args) {
    cvp_surf_args call;
    CVP_TRY(cvp_validate_surf(args, CVP_HOST, &call));
    between_stages work = {0};
    const cvp_status status = run_stages(&call, &work);
    free(work.integral.data);
    free(work.responses.data);
    free(work.traces.data);
    free(work.candidates.data);
    free(work.detected.data);
    return status;
}
