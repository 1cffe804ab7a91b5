#include "gpu/matrix/owned_memory.h"

#include <inttypes.h>
#include <stdio.h>

#include "gpu/runtime/capture.h"

enum { PITCH_MULTIPLE = 128 }; /* a cache line */

static cvp_status allocate_with(cudaError_t (*allocate)(void **, size_t), const char *kind, int64_t bytes,
                                void **data) {
    const enum cudaStreamCaptureMode mode = cvp_exchange_capture_mode(cudaStreamCaptureModeRelaxed);
    const cudaError_t error = allocate(data, (size_t)bytes);
    cvp_exchange_capture_mode(mode);
    char doing[96];
    snprintf(doing, sizeof doing, "allocating %" PRId64 " bytes of %s memory for a matrix", bytes, kind);
    return cvp_cuda_status(error, doing);
}

/* CUDA's own functions wait for queued work before they free. */
static void release_with(cudaError_t (*release)(void *), void *data) {
    const enum cudaStreamCaptureMode mode = cvp_exchange_capture_mode(cudaStreamCaptureModeRelaxed);
    if (release(data) != cudaSuccess)
        (void)cudaGetLastError();
    cvp_exchange_capture_mode(mode);
}

static cvp_status allocate_device(void *state, int64_t bytes, void **data) {
    (void)state;
    return allocate_with(cudaMalloc, "device", bytes, data);
}

static void release_device(void *state, void *data, int64_t bytes) {
    (void)state, (void)bytes;
    release_with(cudaFree, data);
}

static cvp_status allocate_pinned(void *state, int64_t bytes, void **data) {
    (void)state;
    return allocate_with(cudaMallocHost, "pinned", bytes, data);
}

static void release_pinned(void *state, void *data, int64_t bytes) {
    (void)state, (void)bytes;
    release_with(cudaFreeHost, data);
}

/* The whole device, since any stream may be using a view. After a fault nothing runs any more, so only a capture,
 * which forbids the wait, leaves work behind. */
static bool drain_device(void) {
    const cudaError_t error = cudaDeviceSynchronize();
    if (error != cudaSuccess)
        (void)cudaGetLastError();
    return error != cudaErrorStreamCaptureUnsupported;
}

/* A pool would hand the memory out again at once, so it is better lost than returned while in use. */
static void retire(int32_t device, const cvp_allocator *allocator, void *data, int64_t bytes) {
    int previous = device;
    (void)cudaGetDevice(&previous);
    (void)cudaSetDevice(device);
    if (allocator->release_is_ordered || drain_device())
        allocator->release(allocator->state, data, bytes);
    if (previous != device)
        (void)cudaSetDevice(previous);
}

cvp_home cvp_device_home(int32_t device) {
    const cvp_allocator standard = {.size = sizeof standard,
                                    .memory = CVP_DEVICE,
                                    .allocate = allocate_device,
                                    .release = release_device,
                                    .release_is_ordered = 1};
    return (cvp_home){.standard = standard, .device = device, .pitch_multiple = PITCH_MULTIPLE, .retire = retire};
}

const cvp_allocator *cvp_pinned_allocator(void) {
    static const cvp_allocator pinned = {.size = sizeof(cvp_allocator),
                                         .memory = CVP_HOST,
                                         .allocate = allocate_pinned,
                                         .release = release_pinned,
                                         .release_is_ordered = 1};
    return &pinned;
}
