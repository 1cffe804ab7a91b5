/* Element-wise arithmetic on the GPU: plan the launch, and pick the kernel. */
#include "core/contracts/arithmetic.h"
#include "gpu/arithmetic/launch.h"
#include "gpu/runtime/context.h"

static cvp_status enqueue_min(cvp_gpu_context *context, const void *validated) {
    const cvp_min_args *call = validated;
    const cvp_mat inputs[] = {call->src, call->other};
    cvp_map_plan plan;
    CVP_TRY(
        cvp_plan_map(context, cvp_features_of(&cvp_min_contract, call), &call->dst, inputs, CVP_COUNT(inputs), &plan));
    cvp_launch_min(&plan, call->src.type);
    return cvp_ok();
}

cvp_status cvp_gpu_min(cvp_gpu_context *context, const cvp_min_args *args) {
    cvp_min_args call;
    CVP_TRY(cvp_validate_min(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue_min, &call);
}

static cvp_status enqueue_pow(cvp_gpu_context *context, const void *validated) {
    const cvp_pow_args *call = validated;
    const cvp_mat inputs[] = {call->src};
    cvp_map_plan plan;
    CVP_TRY(
        cvp_plan_map(context, cvp_features_of(&cvp_pow_contract, call), &call->dst, inputs, CVP_COUNT(inputs), &plan));
    cvp_launch_pow(&plan, call->src.type, call->power);
    return cvp_ok();
}

cvp_status cvp_gpu_pow(cvp_gpu_context *context, const cvp_pow_args *args) {
    cvp_pow_args call;
    CVP_TRY(cvp_validate_pow(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue_pow, &call);
}

static cvp_status enqueue_lshift(cvp_gpu_context *context, const void *validated) {
    const cvp_lshift_args *call = validated;
    const cvp_mat inputs[] = {call->src};
    cvp_map_plan plan;
    CVP_TRY(cvp_plan_map(context, cvp_features_of(&cvp_lshift_contract, call), &call->dst, inputs, CVP_COUNT(inputs),
                         &plan));
    cvp_launch_lshift(&plan, call->src.type, call->count);
    return cvp_ok();
}

cvp_status cvp_gpu_lshift(cvp_gpu_context *context, const cvp_lshift_args *args) {
    cvp_lshift_args call;
    CVP_TRY(cvp_validate_lshift(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue_lshift, &call);
}

static cvp_status enqueue_blend_linear(cvp_gpu_context *context, const void *validated) {
    const cvp_blend_linear_args *call = validated;
    const cvp_mat inputs[] = {call->src, call->other, call->src_weight, call->other_weight};
    cvp_map_plan plan;
    CVP_TRY(cvp_plan_map(context, cvp_features_of(&cvp_blend_linear_contract, call), &call->dst, inputs,
                         CVP_COUNT(inputs), &plan));
    cvp_launch_blend_linear(&plan, call->src.type);
    return cvp_ok();
}

cvp_status cvp_gpu_blend_linear(cvp_gpu_context *context, const cvp_blend_linear_args *args) {
    cvp_blend_linear_args call;
    CVP_TRY(cvp_validate_blend_linear(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue_blend_linear, &call);
}
