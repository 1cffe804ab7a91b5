#include "gpu/runtime/scratch.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "gpu/runtime/capture.h"
#include "gpu/runtime/pool.h"

/* The newest block is the largest, and serves every call. Only the pool rounds blocks up, so without it a memory
 * checker sees a kernel leave one. */
typedef struct cvp_scratch_block {
    struct cvp_scratch_block *older;
    void *data;
    int64_t bytes;
    bool captured; /* a graph holds its address */
} scratch_block;

/* The pool's next taker is often another variant on the same case, which must not find right values there. */
static void spoil(cudaStream_t stream, const scratch_block *block) {
    enum { POISON = 0xff };
    if (cudaMemsetAsync(block->data, POISON, (size_t)block->bytes, stream) != cudaSuccess ||
        cudaStreamSynchronize(stream) != cudaSuccess)
        (void)cudaGetLastError();
}

static void free_blocks(cudaStream_t stream, scratch_block **link, bool keep_captured) {
    while (*link) {
        scratch_block *block = *link;
        if (keep_captured && block->captured) {
            link = &block->older;
            continue;
        }
        *link = block->older;
        if (cvp_pool_takes(block->bytes))
            spoil(stream, block);
        if (cvp_pool_free(block->data, block->bytes) != cudaSuccess)
            (void)cudaGetLastError();
        free(block);
    }
}

static cvp_status add_block(cvp_gpu_context *context, int64_t bytes) {
    scratch_block *block = malloc(sizeof *block);
    if (!block)
        return cvp_fail(CVP_OUT_OF_MEMORY, "no host memory to record a scratch block");
    *block = (scratch_block){.older = context->scratch, .bytes = bytes};
    const cudaError_t error = cvp_pool_allocate(&block->data, bytes);
    if (error != cudaSuccess) {
        free(block);
        char doing[80];
        snprintf(doing, sizeof doing, "allocating %" PRId64 " bytes of scratch memory", bytes);
        return cvp_cuda_status(error, doing);
    }
    context->scratch = block;
    return cvp_ok();
}

/* Earlier calls may still be using them. */
static cvp_status free_uncaptured(const cvp_gpu_context *context, scratch_block **link) {
    CVP_TRY(cvp_cuda_status(cudaStreamSynchronize(context->stream), "waiting to free scratch memory"));
    free_blocks(context->stream, link, true);
    return cvp_ok();
}

static bool would_fit_instead(const cvp_gpu_context *context, int64_t bytes) {
    int64_t freed = 0;
    for (const scratch_block *block = context->scratch; block; block = block->older)
        freed += block->captured ? 0 : block->bytes;
    size_t available = 0, total = 0;
    return freed > 0 && cvp_cuda_status(cudaMemGetInfo(&available, &total), "measuring free memory").code == CVP_OK &&
           bytes <= (int64_t)available + freed;
}

/* After a failure it takes the old size again, on which earlier reservations rest. */
static cvp_status replace_blocks(cvp_gpu_context *context, int64_t bytes) {
    const int64_t old_bytes = context->scratch->bytes;
    CVP_TRY(free_uncaptured(context, &context->scratch));
    const cvp_status status = add_block(context, bytes);
    if (status.code != CVP_OK && (!context->scratch || context->scratch->bytes < old_bytes))
        (void)add_block(context, old_bytes);
    return status;
}

/* The old blocks go once the new one exists, and before it only if that makes the room. A capturing stream cannot be
 * waited for, so there they stay until the next growth. */
static cvp_status grow(cvp_gpu_context *context, int64_t bytes, bool capturing) {
    const bool can_free = context->scratch && !capturing;
    const cvp_status status = add_block(context, bytes);
    if (can_free && status.code == CVP_OK)
        return free_uncaptured(context, &context->scratch->older);
    if (can_free && status.code == CVP_OUT_OF_MEMORY && would_fit_instead(context, bytes))
        return replace_blocks(context, bytes);
    return status;
}

cvp_status cvp_gpu_scratch(cvp_gpu_context *context, int64_t bytes, void **data) {
    *data = NULL;
    if (bytes <= 0)
        return cvp_ok();
    bool capturing = false;
    CVP_TRY(cvp_is_capturing(context, &capturing));

    cvp_status status = cvp_ok();
    if (!context->scratch || context->scratch->bytes < bytes) {
        if (context->refusals && *context->refusals > 0 && bytes >= *context->refusals)
            return cvp_fail(CVP_OUT_OF_MEMORY, "the device has no room for %" PRId64 " bytes of scratch memory", bytes);
        const enum cudaStreamCaptureMode mode = cvp_exchange_capture_mode(cudaStreamCaptureModeRelaxed);
        status = grow(context, bytes, capturing);
        cvp_exchange_capture_mode(mode);
        if (context->refusals && status.code == CVP_OUT_OF_MEMORY)
            *context->refusals = bytes;
    }
    if (status.code != CVP_OK || !context->scratch)
        return status;
    if (capturing && !context->reserving)
        context->scratch->captured = true;
    *data = context->scratch->data;
    return cvp_ok();
}

static cvp_status try_below(cvp_gpu_context *context, int64_t *refused_bytes, cvp_attempts *attempts,
                            const void *call) {
    context->refusals = refused_bytes;
    const cvp_status status = attempts(call);
    context->refusals = NULL;
    return status;
}

cvp_status cvp_gpu_fit(cvp_gpu_context *context, cvp_attempts *attempts, const void *call) {
    int64_t *remembered = &context->refused_bytes;
    if (*remembered > 0 && !context->reserving) {
        const cvp_status status = try_below(context, remembered, attempts, call);
        if (status.code != CVP_OUT_OF_MEMORY)
            return status;
    }
    /* Memory may have come free since it was refused. */
    int64_t refused_bytes = 0;
    const cvp_status status = try_below(context, &refused_bytes, attempts, call);
    if (refused_bytes > 0 && (*remembered == 0 || refused_bytes < *remembered))
        *remembered = refused_bytes;
    return status;
}

int64_t cvp_gpu_scratch_bytes(const cvp_gpu_context *context) {
    int64_t bytes = 0;
    for (const scratch_block *block = context ? context->scratch : NULL; block; block = block->older)
        bytes += block->bytes;
    return bytes;
}

void cvp_release_scratch(cvp_gpu_context *context) {
    const enum cudaStreamCaptureMode mode = cvp_exchange_capture_mode(cudaStreamCaptureModeRelaxed);
    free_blocks(context->stream, &context->scratch, false);
    cvp_exchange_capture_mode(mode);
}
