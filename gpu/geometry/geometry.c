/* Transpose and flip on the GPU: choose a variant and enqueue its kernel. */
#include "core/contracts/geometry.h"
#include "gpu/geometry/launch.h"
#include "gpu/runtime/context.h"

static uint64_t address_bits(const cvp_mat *mat) {
    return (uintptr_t)mat->data | (uint64_t)mat->pitch;
}

cvp_move_job cvp_move_job_of(const cvp_mat *src, const cvp_mat *dst) {
    const uint64_t bits = address_bits(src) | address_bits(dst) | 16;
    return (cvp_move_job){.src = *src,
                          .dst = *dst,
                          .pixel_bytes = src->channels * cvp_type_size(src->type),
                          .alignment = (int32_t)(bits & -bits)};
}

static cvp_status enqueue_transpose(cvp_gpu_context *context, const void *validated) {
    const cvp_transpose_args *call = validated;
    const cvp_transpose_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, cvp_features_of(&cvp_transpose_contract, call), (const void **)&shape));
    const cvp_move_job job = cvp_move_job_of(&call->src, &call->dst);
    if (!context->reserving && !cvp_is_empty(&call->src))
        cvp_launch_transpose(context->stream, &job, shape->band);
    return cvp_ok();
}

static cvp_status enqueue_flip(cvp_gpu_context *context, const void *validated) {
    const cvp_flip_args *call = validated;
    const cvp_flip_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, cvp_features_of(&cvp_flip_contract, call), (const void **)&shape));
    if (context->reserving || cvp_is_empty(&call->src))
        return cvp_ok();
    cvp_move_job job = cvp_move_job_of(&call->src, &call->dst);
    job.mirrors_x = call->axis != CVP_FLIP_Y;
    job.mirrors_y = call->axis != CVP_FLIP_X;
    if (call->src.data == call->dst.data)
        cvp_launch_flip_in_place(context->stream, &job);
    else
        cvp_launch_flip(context->stream, &job, shape);
    return cvp_ok();
}

cvp_status cvp_gpu_transpose(cvp_gpu_context *context, const cvp_transpose_args *args) {
    cvp_transpose_args call;
    CVP_TRY(cvp_validate_transpose(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue_transpose, &call);
}

cvp_status cvp_gpu_flip(cvp_gpu_context *context, const cvp_flip_args *args) {
    cvp_flip_args call;
    CVP_TRY(cvp_validate_flip(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue_flip, &call);
}
