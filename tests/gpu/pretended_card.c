#include "tests/gpu/pretended_card.h"

#include <stdlib.h>

#include "gpu/runtime/probes.h"

/* CMakeLists.txt wraps each function that this names. */
#define PRETEND(function) __wrap_##function

pretended_card pretended;
static cudaError_t pending;

/* NOLINTBEGIN(misc-unused-parameters): the signatures are the runtime's */
cudaError_t PRETEND(cudaGetLastError)(void) {
    const cudaError_t error = pending;
    pending = cudaSuccess;
    return error;
}

cudaError_t PRETEND(cudaDriverGetVersion)(int *version) {
    *version = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t PRETEND(cudaGetDeviceCount)(int *count) {
    *count = 1;
    return cudaSuccess;
}

cudaError_t PRETEND(cudaGetDevice)(int *device) {
    *device = 0;
    return cudaSuccess;
}

cudaError_t PRETEND(cudaDeviceGetAttribute)(int *value, enum cudaDeviceAttr attribute, int device) {
    switch (attribute) {
    case cudaDevAttrComputeCapabilityMajor:
        *value = pretended.card.architecture / 10;
        return cudaSuccess;
    case cudaDevAttrComputeCapabilityMinor:
        *value = pretended.card.architecture % 10;
        return cudaSuccess;
    case cudaDevAttrMultiProcessorCount:
        *value = pretended.card.multiprocessors;
        return cudaSuccess;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
        *value = pretended.card.shared_bytes_per_block;
        return cudaSuccess;
    default:
        return cudaErrorInvalidValue;
    }
}

cudaError_t PRETEND(cudaFuncGetAttributes)(struct cudaFuncAttributes *attributes, const void *kernel) {
    const int32_t compiled = pretended.card.compiled_architecture;
    *attributes = (struct cudaFuncAttributes){.ptxVersion = compiled,
                                              .binaryVersion = pretended.card.architecture,
                                              .sharedSizeBytes = pretended.card.has_warpgroups};
    return compiled ? cudaSuccess : cudaErrorNoKernelImageForDevice;
}

cudaError_t PRETEND(cudaFuncSetAttribute)(const void *kernel, enum cudaFuncAttribute attribute, int value) {
    const bool is_shared_bytes = attribute == cudaFuncAttributeMaxDynamicSharedMemorySize;
    return is_shared_bytes && value > pretended.card.shared_bytes_per_block ? cudaErrorInvalidValue : cudaSuccess;
}

cudaError_t PRETEND(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)(int *blocks, const void *kernel,
                                                                            int threads, size_t shared_bytes,
                                                                            unsigned flags) {
    *blocks = shared_bytes <= (size_t)pretended.card.shared_bytes_per_block;
    return cudaSuccess;
}

static cudaError_t launch(dim3 grid, dim3 block, size_t shared_bytes) {
    enum { MOST_THREADS = 1024, LONGEST_GRID_SIDE = 65535 };
    const uint32_t threads = block.x * block.y * block.z;
    const bool is_empty = grid.x == 0 || grid.y == 0 || grid.z == 0 || threads == 0;
    const bool is_too_large = threads > MOST_THREADS || grid.y > LONGEST_GRID_SIDE || grid.z > LONGEST_GRID_SIDE;
    pretended.launches++;
    if (is_empty || is_too_large)
        pending = cudaErrorInvalidConfiguration;
    if (shared_bytes > (size_t)pretended.card.shared_bytes_per_block)
        pending = cudaErrorInvalidValue;
    return pending;
}

/* What <<< >>> calls first. The kernel is launched only if this gives 0. */
unsigned PRETEND(__cudaPushCallConfiguration)(dim3 grid, dim3 block, size_t shared_bytes, void *stream) {
    (void)launch(grid, block, shared_bytes);
    return 1;
}

cudaError_t PRETEND(cudaLaunchKernelExC)(const cudaLaunchConfig_t *config, const void *kernel, void **arguments) {
    if (config->numAttrs > 0 && pretended.card.compiled_architecture < 90) /* the kernel would not wait */
        pending = cudaErrorInvalidValue;
    return launch(config->gridDim, config->blockDim, config->dynamicSmemBytes);
}

void PRETEND(cvp_launch_hold)(cudaStream_t stream, volatile cvp_timer_signals *signals, uint64_t limit_ns) {
    if (pretended.blocking_holds > 0 && !signals->released) {
        pretended.blocking_holds--;
        signals->timed_out = 1;
    }
}

/* Host code never looks into device memory. */
cudaError_t PRETEND(cudaMalloc)(void **data, size_t bytes) {
    static _Alignas(256) uint8_t anywhere;
    *data = &anywhere;
    return cudaSuccess;
}

cudaError_t PRETEND(cudaHostAlloc)(void **data, size_t bytes, unsigned flags) {
    *data = malloc(bytes);
    return cudaSuccess;
}

cudaError_t PRETEND(cudaFreeHost)(void *data) {
    free(data);
    return cudaSuccess;
}

cudaError_t PRETEND(cudaStreamIsCapturing)(cudaStream_t stream, enum cudaStreamCaptureStatus *status) {
    *status = cudaStreamCaptureStatusNone;
    return cudaSuccess;
}

cudaError_t PRETEND(cudaEventElapsedTime)(float *ms, cudaEvent_t start, cudaEvent_t stop) {
    *ms = 1;
    return cudaSuccess;
}

/* clang-format off */
cudaError_t PRETEND(cudaSetDevice)(int device) { return cudaSuccess; }
cudaError_t PRETEND(cudaFree)(void *data) { return cudaSuccess; }
cudaError_t PRETEND(cudaMemsetAsync)(void *data, int value, size_t bytes, cudaStream_t stream) { return cudaSuccess; }
cudaError_t PRETEND(cudaStreamSynchronize)(cudaStream_t stream) { return cudaSuccess; }
cudaError_t PRETEND(cudaThreadExchangeStreamCaptureMode)(enum cudaStreamCaptureMode *mode) { return cudaSuccess; }
cudaError_t PRETEND(cudaEventCreate)(cudaEvent_t *event) { return cudaSuccess; }
cudaError_t PRETEND(cudaEventRecord)(cudaEvent_t event, cudaStream_t stream) { return cudaSuccess; }
/* clang-format on */
/* NOLINTEND(misc-unused-parameters) */
