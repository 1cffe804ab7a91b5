#include "job.hpp"

#include <cstdio>

cvp_status fail(cvp_code code, const char *who, const char *what) {
    cvp_status status = {code, ""};
    snprintf(status.message, sizeof status.message, "%s: %s", who, what);
    return status;
}

cvp_status cuda_status(cudaError_t error, const char *doing) {
    if (error == cudaSuccess)
        return OK;
    (void)cudaGetLastError(); // or the next launch would be blamed
    return fail(error == cudaErrorMemoryAllocation ? CVP_OUT_OF_MEMORY : CVP_DEVICE_ERROR, doing,
                cudaGetErrorString(error));
}

cvp_status reserve(const job &j, size_t bytes, uint8_t *&scratch) {
    session &state = j.state;
    if (bytes > state.scratch_bytes) {
        state.scratch.reset();
        state.scratch_bytes = 0;
        void *larger = nullptr;
        TRY(cuda_status(cudaMalloc(&larger, bytes), "allocating scratch"));
        state.scratch.reset(larger);
        state.scratch_bytes = bytes;
    }
    scratch = static_cast<uint8_t *>(state.scratch.get());
    return OK;
}
