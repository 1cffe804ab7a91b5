/* set_to, copy_to and the conversions on the GPU: plan the launch, and pick the kernel. */
#include "core/contracts/matrix.h"
#include "gpu/matrix/launch.h"
#include "gpu/runtime/context.h"

static cvp_status enqueue_set_to(cvp_gpu_context *context, const void *validated) {
    const cvp_set_to_args *call = validated;
    const cvp_mat *dst = &call->dst;
    const cvp_mat inputs[] = {call->mask, *dst};
    const bool masked = call->mask.data != NULL;
    cvp_map_plan plan;
    const cvp_features features = cvp_features_of(&cvp_set_to_contract, call);
    CVP_TRY(cvp_plan_map(context, features, dst, inputs, masked ? 2 : 0, &plan));
    if (plan.blocks == 0)
        return cvp_ok();

    const int32_t size = cvp_type_size(dst->type);
    const cvp_fill_pattern pattern = cvp_pattern_of(call->value, dst->channels, dst->type);
    /* A pitched view stays with the kernel, whose speed does not depend on alignment. So does a named variant. */
    if (!masked && plan.rows == 1 && !plan.is_forced && cvp_pattern_is_one_byte(&pattern)) {
        const size_t bytes = (size_t)(dst->rows * dst->cols * dst->channels * size);
        return cvp_cuda_status(cudaMemsetAsync(dst->data, (uint8_t)pattern.words[0], bytes, context->stream),
                               "filling dst");
    }
    cvp_launch_fill(&plan, size, masked, &pattern);
    return cvp_ok();
}

static cvp_status enqueue_copy_to(cvp_gpu_context *context, const void *validated) {
    const cvp_copy_to_args *call = validated;
    const cvp_mat inputs[] = {call->src, call->mask, call->dst};
    const bool masked = call->mask.data != NULL;
    cvp_map_plan plan;
    const cvp_features features = cvp_features_of(&cvp_copy_to_contract, call);
    CVP_TRY(cvp_plan_map(context, features, &call->dst, inputs, masked ? 3 : 1, &plan));
    cvp_launch_copy_values(&plan, cvp_type_size(call->dst.type), masked);
    return cvp_ok();
}

static cvp_status enqueue_convert_to(cvp_gpu_context *context, const void *validated) {
    const cvp_convert_to_args *call = validated;
    const cvp_type from = call->src.type, to = call->dst.type;
    cvp_map_plan plan;
    const cvp_features features = cvp_features_of(&cvp_convert_to_contract, call);
    CVP_TRY(cvp_plan_map(context, features, &call->dst, &call->src, 1, &plan));
    if (call->alpha != 1 || call->beta != 0)
        cvp_launch_scale(&plan, from, to, call->alpha, call->beta);
    else if (from != to)
        cvp_launch_convert(&plan, from, to);
    else
        cvp_launch_copy_values(&plan, cvp_type_size(to), false);
    return cvp_ok();
}

static cvp_status enqueue_convert_fp16(cvp_gpu_context *context, const void *validated) {
    const cvp_convert_fp16_args *call = validated;
    cvp_map_plan plan;
    const cvp_features features = cvp_features_of(&cvp_convert_fp16_contract, call);
    CVP_TRY(cvp_plan_map(context, features, &call->dst, &call->src, 1, &plan));
    cvp_launch_convert_fp16(&plan, call->src.type);
    return cvp_ok();
}

cvp_status cvp_gpu_set_to(cvp_gpu_context *context, const cvp_set_to_args *args) {
    cvp_set_to_args call;
    CVP_TRY(cvp_validate_set_to(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue_set_to, &call);
}

cvp_status cvp_gpu_copy_to(cvp_gpu_context *context, const cvp_copy_to_args *args) {
    cvp_copy_to_args call;
    CVP_TRY(cvp_validate_copy_to(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue_copy_to, &call);
}

cvp_status cvp_gpu_convert_to(cvp_gpu_context *context, const cvp_convert_to_args *args) {
    cvp_convert_to_args call;
    CVP_TRY(cvp_validate_convert_to(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue_convert_to, &call);
}

cvp_status cvp_gpu_convert_fp16(cvp_gpu_context *context, const cvp_convert_fp16_args *args) {
    cvp_convert_fp16_args call;
    CVP_TRY(cvp_validate_convert_fp16(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue_convert_fp16, &call);
}
