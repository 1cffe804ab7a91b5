/* The harness's view of a CUDA device. Opening it makes that device current on the calling thread. */
#include "core/base/platform.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "gpu/runtime/bounce.h"
#include "gpu/runtime/buffer_kernels.h"
#include "gpu/runtime/ceilings.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/graph.h"
#include "gpu/runtime/mode_check.h"
#include "gpu/runtime/pool.h"

/* Of the device's memory, what a hastened process keeps at most while it has no use for it. */
enum { POOL_SHARE = 4 };

typedef struct cuda_platform {
    cvp_platform table;
    cvp_gpu_timer timer;
    cvp_bounce bounce;
    int32_t *mismatch; /* pinned, and made on first use */
    struct cuda_platform *next_idle;
} cuda_platform;

/* The closed siblings of hastened platforms, which a process has of one device and mode. Making or destroying a stream
 * or pinned memory stalls every thread, and a drill opens thousands of siblings. */
static struct {
    pthread_mutex_t lock;
    cuda_platform *first;
} idle = {.lock = PTHREAD_MUTEX_INITIALIZER};

static cvp_gpu_timer *timer_of(cvp_platform *self) {
    return &((cuda_platform *)self)->timer;
}

static cvp_bounce *bounce_of(cvp_platform *self) {
    return &((cuda_platform *)self)->bounce;
}

static cudaError_t allocate_in_mode(const cvp_platform *self, size_t bytes, void **data) {
    if (self->mode == CVP_MODE_PINNED)
        return cudaHostAlloc(data, bytes, cudaHostAllocMapped);
    if (self->mode == CVP_MODE_STREAM_ORDERED)
        return cudaMallocAsync(data, bytes, self->stream);
    return cvp_pool_allocate(data, (int64_t)bytes);
}

static cvp_status allocate(cvp_platform *self, int64_t bytes, void **data) {
    *data = NULL;
    char doing[80];
    snprintf(doing, sizeof doing, "allocating %" PRId64 " bytes %s", bytes,
             self->mode == CVP_MODE_PINNED ? "of pinned memory" : "on the device");
    return cvp_cuda_status(bytes ? allocate_in_mode(self, (size_t)bytes, data) : cudaSuccess, doing);
}

static void release(cvp_platform *self, void *data, int64_t bytes) {
    cvp_gpu_timer_release(timer_of(self));
    /* An upload's source may be freed next, and the pool hands the memory on at once. */
    if (self->mode != CVP_MODE_STREAM_ORDERED)
        (void)cudaStreamSynchronize(self->stream);
    if (self->mode == CVP_MODE_PINNED)
        (void)cudaFreeHost(data);
    else if (self->mode == CVP_MODE_STREAM_ORDERED && data)
        (void)cudaFreeAsync(data, self->stream);
    else
        (void)cvp_pool_free(data, bytes);
}

static cvp_status pin(cvp_platform *self, void *data, int64_t bytes) {
    cvp_gpu_timer_release(timer_of(self));
    return cvp_cuda_status(bytes ? cudaHostRegister(data, (size_t)bytes, cudaHostRegisterDefault) : cudaSuccess,
                           "pinning host memory");
}

static void unpin(cvp_platform *self, void *data) {
    cvp_gpu_timer_release(timer_of(self));
    if (cudaHostUnregister(data) != cudaSuccess)
        (void)cudaGetLastError();
}

static cudaError_t copy_in_mode(cvp_platform *self, const cvp_mat *to, const cvp_mat *from) {
    if (self->mode != CVP_MODE_PAGEABLE && self->mode != CVP_MODE_PINNED)
        return cvp_bounce_copy(bounce_of(self), self->stream, to, from);
    const cudaError_t error = cvp_enqueue_copy(self->stream, to, from);
    const bool is_left_running = self->mode == CVP_MODE_PAGEABLE && to->memory == CVP_DEVICE && cvp_is_pageable(from);
    return error != cudaSuccess || is_left_running ? error : cudaStreamSynchronize(self->stream);
}

static cvp_status copy(cvp_platform *self, const cvp_mat *to, const cvp_mat *from) {
    if (to->rows != from->rows || cvp_row_bytes(to) != cvp_row_bytes(from))
        return cvp_fail(CVP_BAD_ARGUMENT, "the two views of a copy differ in shape");
    if (cvp_is_empty(from))
        return cvp_ok();
    const char *doing = to->memory == CVP_HOST ? "copying from the device" : "copying to the device";
    cvp_gpu_timer_release(timer_of(self));
    return cvp_cuda_status(copy_in_mode(self, to, from), doing);
}

static cvp_status delay(cvp_platform *self, int32_t microseconds) {
    if (microseconds < 0 || microseconds > CVP_LONGEST_DELAY_MICROSECONDS)
        return cvp_fail(CVP_BAD_ARGUMENT, "a delay of %d microseconds is not between 0 and %d", microseconds,
                        CVP_LONGEST_DELAY_MICROSECONDS);
    (void)cudaGetLastError();
    cvp_launch_delay(self->stream, microseconds);
    return cvp_cuda_status(cudaGetLastError(), "enqueueing a delay");
}

/* By a kernel, because CUDA's own copy blocks the host when both sides are pinned host memory. */
static cvp_status enqueue_copy(cvp_platform *self, void *to, const void *from, int64_t bytes) {
    (void)cudaGetLastError();
    if (bytes > 0)
        cvp_launch_buffer_copy(self->stream, to, from, bytes);
    return cvp_cuda_status(cudaGetLastError(), "enqueueing a copy");
}

static cvp_status enqueue_compare(cvp_platform *self, const void *a, const void *b, int64_t bytes,
                                  cvp_difference *found) {
    (void)cudaGetLastError();
    if (bytes > 0)
        cvp_launch_buffer_compare(self->stream, a, b, bytes, found);
    return cvp_cuda_status(cudaGetLastError(), "enqueueing a comparison");
}

static cvp_status enqueue_fetch(cvp_platform *self, const cvp_mat *to, const cvp_mat *from) {
    return cvp_cuda_status(cvp_enqueue_copy(self->stream, to, from), "enqueueing a fetch");
}

/* The whole device, since a backend may have used streams of its own. */
static cvp_status wait_for_device(cvp_platform *self) {
    cvp_gpu_timer_release(timer_of(self));
    return cvp_cuda_status(self->mode == CVP_MODE_GRAPH ? cvp_synchronize_between_captures() : cudaDeviceSynchronize(),
                           "waiting for the device");
}

static cvp_status wait_for_stream(cvp_platform *self) {
    return cvp_cuda_status(cudaStreamSynchronize(self->stream), "waiting for the device");
}

static cvp_status enqueue_overlays(cvp_platform *self, const cvp_overlay *overlays, int32_t count) {
    (void)cudaGetLastError();
    cvp_launch_overlays(self->stream, overlays, count, NULL);
    return cvp_cuda_status(cudaGetLastError(), "enqueueing a copy");
}

static cvp_status match_overlays(cvp_platform *self, const cvp_overlay *overlays, int32_t count, bool *matches) {
    int32_t **mismatch = &((cuda_platform *)self)->mismatch;
    if (!*mismatch)
        CVP_TRY(cvp_cuda_status(cudaMallocHost((void **)mismatch, sizeof **mismatch), "allocating pinned memory"));
    **mismatch = 0;
    (void)cudaGetLastError();
    cvp_launch_overlays(self->stream, overlays, count, *mismatch);
    CVP_TRY(cvp_cuda_status(cudaGetLastError(), "enqueueing a comparison"));
    CVP_TRY(wait_for_stream(self));
    *matches = **mismatch == 0;
    return cvp_ok();
}

static void hasten(cvp_platform *self, bool work_stays_on_stream) {
    cvp_pool_enable(self->info.memory_bytes / POOL_SHARE);
    bounce_of(self)->takes_small_copies = true;
    self->enqueue_overlays = enqueue_overlays;
    self->match_overlays = match_overlays;
    if (work_stays_on_stream)
        self->wait = wait_for_stream;
}

static cvp_status start_sample(cvp_platform *self, bool cold, bool hold, const cvp_errand *ahead) {
    return cvp_gpu_timer_start(timer_of(self), cold, hold, ahead);
}

static cvp_status finish_sample(cvp_platform *self, const cvp_errand *behind, cvp_sample *sample) {
    return cvp_gpu_timer_finish(timer_of(self), behind, sample);
}

static cvp_status measure_ceilings(cvp_platform *self, double ceilings[CVP_CEILING_COUNT]) {
    return cvp_measure_gpu_ceilings(timer_of(self), self->info.multiprocessors, ceilings);
}

/* The default streams go by their explicit handles, because what NULL means depends on how a backend was compiled. */
static cvp_status open_stream(cvp_mode mode, cudaStream_t *stream) {
    *stream = mode == CVP_MODE_DEFAULT_STREAM      ? cudaStreamLegacy
              : mode == CVP_MODE_PER_THREAD_STREAM ? cudaStreamPerThread
                                                   : NULL;
    return *stream ? cvp_ok()
                   : cvp_cuda_status(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking), "creating a stream");
}

static void close_stream(cudaStream_t stream) {
    if (stream != cudaStreamLegacy && stream != cudaStreamPerThread)
        (void)cudaStreamDestroy(stream);
}

static void close_platform(cvp_platform *self) {
    (void)self->wait(self);
    cvp_gpu_timer_free(timer_of(self));
    cvp_bounce_free(bounce_of(self));
    if (((cuda_platform *)self)->mismatch)
        (void)cudaFreeHost(((cuda_platform *)self)->mismatch);
    close_stream(self->stream);
    free(self);
}

static void keep_idle(cvp_platform *self) {
    (void)self->wait(self);
    pthread_mutex_lock(&idle.lock);
    ((cuda_platform *)self)->next_idle = idle.first;
    idle.first = (cuda_platform *)self;
    pthread_mutex_unlock(&idle.lock);
}

static cvp_platform *take_idle(void) {
    pthread_mutex_lock(&idle.lock);
    cuda_platform *taken = idle.first;
    idle.first = taken ? taken->next_idle : NULL;
    pthread_mutex_unlock(&idle.lock);
    return taken ? &taken->table : NULL;
}

static cvp_status open_sibling(const cvp_platform *self, cvp_platform **sibling);

static cvp_status open_described(int32_t device, cvp_mode mode, const cvp_device_info *info, cvp_platform **platform) {
    CVP_TRY(cvp_select_device_for_mode(device, mode));
    cudaStream_t stream = NULL;
    CVP_TRY(open_stream(mode, &stream));

    cuda_platform *cuda = malloc(sizeof *cuda);
    if (!cuda) {
        close_stream(stream);
        return cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for the CUDA platform");
    }
    cuda->timer = (cvp_gpu_timer){.stream = stream, .cache_bytes = info->cache_bytes, .cannot_hold = info->serialises};
    cuda->bounce = (cvp_bounce){0};
    cuda->mismatch = NULL;
    cuda->table = (cvp_platform){
        .memory = CVP_DEVICE,
        .device = device,
        .mode = mode,
        .stream = stream,
        .info = *info,
        .allocate = allocate,
        .release = release,
        .pin = pin,
        .unpin = unpin,
        .copy = copy,
        .delay = delay,
        .enqueue_fetch = enqueue_fetch,
        .enqueue_copy = enqueue_copy,
        .enqueue_compare = enqueue_compare,
        .hasten = hasten,
        .wait = wait_for_device,
        .start_sample = start_sample,
        .finish_sample = finish_sample,
        .measure_ceilings = measure_ceilings,
        .open_sibling = open_sibling,
        .close = close_platform,
    };
    if (mode == CVP_MODE_GRAPH) {
        cuda->table.capture = cvp_capture_graph;
        cuda->table.launch_graph = cvp_launch_graph;
        cuda->table.free_graph = cvp_free_graph;
    }
    *platform = &cuda->table;
    return cvp_ok();
}

/* Describing a device starts NVML, which takes far longer than a small case. */
static cvp_status open_sibling(const cvp_platform *self, cvp_platform **sibling) {
    const bool is_hastened = self->enqueue_overlays != NULL;
    *sibling = is_hastened ? take_idle() : NULL;
    CVP_TRY(*sibling ? cvp_select_device_for_mode(self->device, self->mode)
                     : open_described(self->device, self->mode, &self->info, sibling));
    if (is_hastened) {
        hasten(*sibling, false);
        (*sibling)->close = keep_idle;
    }
    (*sibling)->wait = self->wait;
    return cvp_ok();
}

cvp_status cvp_open_cuda_platform(int32_t device, cvp_mode mode, cvp_platform **platform) {
    *platform = NULL;
    cvp_device_info info = {0};
    CVP_TRY(cvp_describe_device(device, &info));
    cvp_platform *opened = NULL;
    CVP_TRY(open_described(device, mode, &info, &opened));
    const cvp_status tried = cvp_gpu_timer_try_holding(timer_of(opened));
    opened->info.serialises = timer_of(opened)->cannot_hold;
    if (tried.code == CVP_OK)
        *platform = opened;
    else
        close_platform(opened);
    return tried;
}
