/* Living beside graph capture. */
#ifndef GPU_RUNTIME_CAPTURE_H
#define GPU_RUNTIME_CAPTURE_H

#include "gpu/runtime/context.h"

/* While any thread captures a graph, CUDA refuses to allocate or free unless this thread's mode is relaxed. */
static inline enum cudaStreamCaptureMode cvp_exchange_capture_mode(enum cudaStreamCaptureMode mode) {
    (void)cudaThreadExchangeStreamCaptureMode(&mode);
    return mode;
}

static inline cvp_status cvp_is_capturing(const cvp_gpu_context *context, bool *capturing) {
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    const cudaError_t error = cudaStreamIsCapturing(context->stream, &capture);
    *capturing = capture != cudaStreamCaptureStatusNone;
    return cvp_cuda_status(error, "querying the stream");
}

#endif
