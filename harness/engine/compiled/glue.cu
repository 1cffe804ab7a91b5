// Compiled into each kernel's library, since that has a CUDA runtime of its own. loaded.c calls these.

CVP_API cvp_status cvp_glue_check(void) {
    const cudaError_t error = cudaGetLastError();
    if (error == cudaSuccess)
        return cvp_done();
    cvp_status status = cvp_decline(cudaGetErrorString(error));
    status.code = error == cudaErrorMemoryAllocation ? CVP_OUT_OF_MEMORY : CVP_DEVICE_ERROR;
    return status;
}

CVP_API cvp_status cvp_glue_enter(const cvp_call *call) {
    cudaSetDevice(call->device);
    return cvp_glue_check();
}

// Replaces the memory by `bytes` that each hold `fill`.
CVP_API cvp_status cvp_glue_renew(const cvp_call *call, void **memory, int64_t bytes, int32_t fill) {
    if (*memory)
        cudaFree(*memory);
    *memory = nullptr;
    if (bytes > 0 && cudaMalloc(memory, static_cast<size_t>(bytes)) == cudaSuccess)
        cudaMemsetAsync(*memory, fill, static_cast<size_t>(bytes), static_cast<cudaStream_t>(call->stream));
    return cvp_glue_check();
}

// To the host, once the stream's work is done.
CVP_API cvp_status cvp_glue_fetch(const cvp_call *call, void *to, const void *from, int64_t bytes) {
    const cudaStream_t stream = static_cast<cudaStream_t>(call->stream);
    cudaMemcpyAsync(to, from, static_cast<size_t>(bytes), cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    return cvp_glue_check();
}
