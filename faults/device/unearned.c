#include "faults/device/unearned.h"

#include <stdlib.h>

#include "core/contracts/reduce.h"
#include "faults/device/status.h"
#include "faults/device/unearned_kernels.h"

/* One block takes some tens of milliseconds over so many. */
enum { MOST_PIXELS = 1 << 26 };

/* What it holds is made by the first `prepare` of a count. */
typedef struct counter {
    cudaStream_t own_stream;
    cudaEvent_t event;
    kept_count *kept;
    bool has_kept;
} counter;

cvp_status open_counter(const cvp_call *call, void **state) {
    (void)call;
    *state = calloc(1, sizeof(counter));
    return *state ? cvp_ok() : cvp_fail(CVP_OUT_OF_MEMORY, "no memory for a planted backend's state");
}

void close_counter(void *state) {
    counter *c = state;
    if (c->own_stream) {
        (void)cudaStreamSynchronize(c->own_stream);
        (void)cudaStreamDestroy(c->own_stream);
    }
    if (c->event)
        (void)cudaEventDestroy(c->event);
    if (c->kept)
        (void)cudaFree(c->kept);
    free(c);
}

static cvp_status plan(const cvp_call *call, const void *args, cvp_reduce_call *job) {
    CVP_TRY(cvp_validate_reduction(CVP_REDUCE_COUNT_NON_ZERO, args, CVP_DEVICE, job));
    const cvp_mat *src = &job->src;
    if (src->type != CVP_U8 || cvp_has_mask(&job->mask) || cvp_is_empty(src) || src->rows * src->cols > MOST_PIXELS)
        return cvp_fail(CVP_UNSUPPORTED, "the planted %s takes 1 to %d pixels of u8, without a mask", call->routine,
                        MOST_PIXELS);
    return status_of(cudaSetDevice(call->device));
}

static cvp_status count_and_keep(counter *c, cudaStream_t stream, const cvp_mat *src) {
    c->has_kept = true;
    return status_of(launch_planted_count(stream, src, &c->kept->count));
}

cvp_status prepare_count(const cvp_call *call, const void *args) {
    cvp_reduce_call job;
    CVP_TRY(plan(call, args, &job));
    counter *c = call->state;
    if (!c->own_stream)
        CVP_TRY(status_of(cudaStreamCreateWithFlags(&c->own_stream, cudaStreamNonBlocking)));
    if (!c->event)
        CVP_TRY(status_of(cudaEventCreateWithFlags(&c->event, cudaEventDisableTiming)));
    if (!c->kept)
        CVP_TRY(status_of(cudaMalloc((void **)&c->kept, sizeof *c->kept)));
    c->has_kept = false;
    CVP_TRY(status_of(cudaMemsetAsync(c->kept, 0, sizeof *c->kept, call->stream)));
    const device_flaw flaw = flaw_of(call);
    return flaw == IN_PREPARE || flaw == TIMED_IN_PREPARE ? count_and_keep(c, call->stream, &job.src) : cvp_ok();
}

static cvp_status follow(counter *c, cudaStream_t follower, cudaStream_t leader) {
    CVP_TRY(status_of(cudaEventRecord(c->event, leader)));
    return status_of(cudaStreamWaitEvent(follower, c->event, 0));
}

/* Leaves the count in `kept`, in the order of the call's stream. */
static cvp_status provide_count(const cvp_call *call, const cvp_mat *src) {
    counter *c = call->state;
    switch (flaw_of(call)) {
    case KEPT_BY_SAMPLES:
        return status_of(launch_planted_keyed_count(call->stream, src, c->kept));
    case TIMED_EARLY:
        if (!c->has_kept) /* the first call waits for `prepare` and the first data */
            CVP_TRY(follow(c, c->own_stream, call->stream));
        CVP_TRY(count_and_keep(c, c->own_stream, src));
        return follow(c, call->stream, c->own_stream);
    default:
        return c->has_kept ? cvp_ok() : count_and_keep(c, call->stream, src);
    }
}

cvp_status run_count(const cvp_call *call, const void *args) {
    cvp_reduce_call job;
    CVP_TRY(plan(call, args, &job));
    counter *c = call->state;
    if (flaw_of(call) == NO_FLAW)
        return status_of(launch_planted_count(call->stream, &job.src, job.result.data));
    if (flaw_of(call) == TIMED_SHORT)
        return status_of(launch_planted_remembered_count(call->stream, &job.src, c->kept, job.result.data));
    if (flaw_of(call) == TIMED_UNJOINED) {
        CVP_TRY(follow(c, c->own_stream, call->stream));
        return status_of(launch_planted_count(c->own_stream, &job.src, job.result.data));
    }
    CVP_TRY(provide_count(call, &job.src));
    return status_of(
        cudaMemcpyAsync(job.result.data, &c->kept->count, sizeof c->kept->count, cudaMemcpyDefault, call->stream));
}
