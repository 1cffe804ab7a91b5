/* A sample is this sequence on the stream: hold, errand, flush, start event, the work, stop event, errand, clock probe.
 */
#include "gpu/runtime/timer.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "gpu/runtime/context.h"

enum { FLUSH_THREADS = 256, FLUSH_BYTES_PER_BLOCK = 4 * FLUSH_THREADS * CVP_PROBE_WORD_BYTES };

enum { HOLD_LIMIT_NS = 1000000000, TRIAL_HOLD_NS = 20000000, TRIAL_HOLDS = 4 };

static cvp_status drain(const cvp_gpu_timer *timer, const char *doing) {
    CVP_TRY(cvp_cuda_status(cudaGetLastError(), doing));
    return cvp_cuda_status(cudaStreamSynchronize(timer->stream), doing);
}

/* CUDA loads a kernel at its first launch and may wait for the device to do so, which behind the hold is a deadlock.
 * So every kernel of the timer runs once beforehand. */
static cvp_status prepare(cvp_gpu_timer *timer) {
    const char *doing = "setting up the timer";
    if (!timer->start)
        CVP_TRY(cvp_cuda_status(cudaEventCreate(&timer->start), doing));
    if (!timer->stop)
        CVP_TRY(cvp_cuda_status(cudaEventCreate(&timer->stop), doing));
    if (!timer->signals) {
        /* With unified addressing, kernels reach mapped memory through the host's pointer. */
        void *signals = NULL;
        CVP_TRY(cvp_cuda_status(cudaHostAlloc(&signals, sizeof *timer->signals, cudaHostAllocMapped), doing));
        timer->signals = signals;
    }
    *timer->signals = (cvp_timer_signals){.released = 1};
    cvp_launch_hold(timer->stream, timer->signals, HOLD_LIMIT_NS);
    cvp_launch_clock_probe(timer->stream, timer->signals);
    CVP_TRY(drain(timer, doing));
    timer->ready = true;
    return cvp_ok();
}

static int64_t flush_bytes(const cvp_gpu_timer *timer) {
    return cvp_round_up(2 * timer->cache_bytes + 1, FLUSH_BYTES_PER_BLOCK);
}

static cvp_launch_shape flush_shape(const cvp_gpu_timer *timer) {
    return (cvp_launch_shape){(uint32_t)(flush_bytes(timer) / FLUSH_BYTES_PER_BLOCK), FLUSH_THREADS, timer->stream};
}

/* It only reads: a flush that wrote would leave dirty lines, and the timed work would pay to write them back. */
static void flush(const cvp_gpu_timer *timer) {
    cvp_launch_read(flush_shape(timer), timer->flush_buffer, flush_bytes(timer));
}

static cvp_status prepare_flush(cvp_gpu_timer *timer) {
    const char *doing = "setting up the cache flush";
    CVP_TRY(cvp_cuda_status(cudaMalloc(&timer->flush_buffer, (size_t)flush_bytes(timer)), doing));
    cvp_launch_write(flush_shape(timer), timer->flush_buffer, flush_bytes(timer));
    flush(timer);
    return drain(timer, doing);
}

void cvp_gpu_timer_release(cvp_gpu_timer *timer) {
    volatile cvp_timer_signals *signals = timer->signals;
    if (signals)
        signals->released = 1;
    atomic_thread_fence(memory_order_seq_cst);
}

static cvp_status try_to_hold(cvp_gpu_timer *timer, bool *was_held) {
    volatile cvp_timer_signals *signals = timer->signals;
    *timer->signals = (cvp_timer_signals){0};
    atomic_thread_fence(memory_order_seq_cst);
    cvp_launch_hold(timer->stream, signals, TRIAL_HOLD_NS);
    cvp_launch_clock_probe(timer->stream, signals);
    cvp_gpu_timer_release(timer);
    CVP_TRY(drain(timer, "trying to hold the stream"));
    *was_held = !signals->timed_out;
    return cvp_ok();
}

/* One success settles it, so that a host thread that was merely kept waiting does not weaken the method. Nsight Compute
 * may serialise only the kernels that it was asked for, which no trial shows, but it leaves a variable. */
cvp_status cvp_gpu_timer_try_holding(cvp_gpu_timer *timer) {
    timer->cannot_hold = true;
    if (getenv("NV_COMPUTE_PROFILER_PERFWORKS_DIR"))
        return cvp_ok();
    CVP_TRY(prepare(timer));
    bool was_held = false;
    for (int32_t trial = 0; trial < TRIAL_HOLDS && !was_held; trial++)
        CVP_TRY(try_to_hold(timer, &was_held));
    timer->cannot_hold = !was_held;
    return cvp_ok();
}

cvp_status cvp_gpu_timer_start(cvp_gpu_timer *timer, bool cold, bool hold, const cvp_errand *ahead) {
    /* The last sample may have been abandoned, with its kernels still using the signals. */
    cvp_gpu_timer_release(timer);
    (void)cudaGetLastError();
    CVP_TRY(drain(timer, "waiting for earlier work"));
    if (!timer->ready)
        CVP_TRY(prepare(timer));
    if (cold && !timer->flush_buffer)
        CVP_TRY(prepare_flush(timer));

    *timer->signals = (cvp_timer_signals){0};
    atomic_thread_fence(memory_order_seq_cst);
    if (hold && !timer->cannot_hold)
        cvp_launch_hold(timer->stream, timer->signals, HOLD_LIMIT_NS);
    CVP_TRY(cvp_cuda_status(cudaGetLastError(), "holding the stream"));
    CVP_TRY(cvp_run_errand(ahead));
    if (cold)
        flush(timer);
    CVP_TRY(cvp_cuda_status(cudaGetLastError(), "starting a sample"));
    return cvp_cuda_status(cudaEventRecord(timer->start, timer->stream), "starting a sample");
}

cvp_status cvp_gpu_timer_finish(cvp_gpu_timer *timer, const cvp_errand *behind, cvp_sample *sample) {
    if (!timer->ready)
        return cvp_fail(CVP_BAD_ARGUMENT, "no sample was started");
    const cudaError_t recorded = cudaEventRecord(timer->stop, timer->stream);
    const cvp_status followed = cvp_run_errand(behind);
    cvp_launch_clock_probe(timer->stream, timer->signals);
    cvp_gpu_timer_release(timer);
    CVP_TRY(cvp_cuda_status(recorded, "finishing a sample"));
    CVP_TRY(drain(timer, "running the timed work"));
    CVP_TRY(followed);

    const volatile cvp_timer_signals *signals = timer->signals;
    if (signals->timed_out)
        return cvp_fail(CVP_DEVICE_ERROR,
                        "the work was not queued within %g s of holding the stream: the backend probably synchronises "
                        "without declaring it (set `synchronises` in its routine's row), or a tool serialises its "
                        "launches (give --bare)",
                        HOLD_LIMIT_NS / 1e9);
    float ms = 0;
    CVP_TRY(cvp_cuda_status(cudaEventElapsedTime(&ms, timer->start, timer->stop), "reading the events"));
    sample->ns = 1e6 * (double)ms;
    sample->mhz = signals->ns ? 1e3 * (double)signals->cycles / (double)signals->ns : 0;
    return cvp_ok();
}

void cvp_gpu_timer_free(cvp_gpu_timer *timer) {
    if (timer->start)
        (void)cudaEventDestroy(timer->start);
    if (timer->stop)
        (void)cudaEventDestroy(timer->stop);
    if (timer->signals)
        (void)cudaFreeHost(timer->signals);
    (void)cudaFree(timer->flush_buffer);
}
