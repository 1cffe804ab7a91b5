/* Upload and download. The copy engines do the work, so there are no kernels and no variants. */
#include "core/contracts/matrix.h"
#include "gpu/runtime/capture.h"
#include "gpu/runtime/copy.h"

static cvp_status enqueue(cvp_gpu_context *context, const void *validated) {
    const cvp_transfer_args *call = validated;
    if (*context->variant)
        return cvp_fail(CVP_UNSUPPORTED, "variant \"%s\": transfers have no variants", context->variant);
    if (context->reserving)
        return cvp_ok();
    bool capturing = false;
    CVP_TRY(cvp_is_capturing(context, &capturing));
    if (capturing && call->blocking)
        return cvp_fail(CVP_BAD_ARGUMENT, "blocking: is set, and a stream cannot be waited for during a capture");
    if (cvp_is_empty(&call->src))
        return cvp_ok();

    const char *doing = call->dst.memory == CVP_HOST ? "downloading" : "uploading";
    CVP_TRY(cvp_cuda_status(cvp_enqueue_copy(context->stream, &call->dst, &call->src), doing));
    /* CUDA does not promise to have finished with pageable memory on return, and freeing that waits for nothing. */
    const bool wait = call->blocking || (!capturing && (cvp_is_pageable(&call->src) || cvp_is_pageable(&call->dst)));
    return wait ? cvp_cuda_status(cudaStreamSynchronize(context->stream), doing) : cvp_ok();
}

static cvp_status transfer(cvp_gpu_context *context, const cvp_transfer_args *args, cvp_memory from, cvp_memory to) {
    cvp_transfer_args call;
    CVP_TRY(cvp_validate_transfer(args, from, to, &call));
    return cvp_gpu_enter(context, enqueue, &call);
}

cvp_status cvp_gpu_upload(cvp_gpu_context *context, const cvp_upload_args *args) {
    return transfer(context, args, CVP_HOST, CVP_DEVICE);
}

cvp_status cvp_gpu_download(cvp_gpu_context *context, const cvp_download_args *args) {
    return transfer(context, args, CVP_DEVICE, CVP_HOST);
}
