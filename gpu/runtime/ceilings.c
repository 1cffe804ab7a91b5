#include "gpu/runtime/ceilings.h"

#include <math.h>

#include "gpu/runtime/context.h"

enum {
    SAMPLES = 3,
    BUFFER_CACHES = 32, /* a buffer's size over the cache's, so that the cache serves next to nothing */
    LEAST_BUFFER_CACHES = 4,
    LEAST_BUFFER_BYTES = 256 << 20,
    TRIAL_ROUNDS = 4,
    ARITHMETIC_NS = 2000000, /* long enough to hide the launch, on a slow unit or a fast one */
};

typedef struct workload {
    cvp_ceiling ceiling;
    cvp_launch_shape shape;
    void *source, *target;
    int64_t bytes; /* of each buffer */
    const cvp_arithmetic_probe *probe;
    int32_t rounds;
    int32_t operations; /* that a thread does in one instruction */
} workload;

/* Returns the bytes or operations that it enqueued. */
static double launch(const workload *work) {
    switch (work->ceiling) {
    case CVP_CEILING_COPY:
        cvp_launch_copy(work->shape, work->target, work->source, work->bytes);
        return 2 * (double)work->bytes;
    case CVP_CEILING_READ:
        cvp_launch_read(work->shape, work->source, work->bytes);
        return (double)work->bytes;
    case CVP_CEILING_WRITE:
        cvp_launch_write(work->shape, work->target, work->bytes);
        return (double)work->bytes;
    default:
        work->probe->launch(work->shape, work->ceiling, work->rounds, work->target);
        return (double)work->shape.blocks * work->shape.threads * work->rounds * CVP_INSTRUCTIONS_PER_ROUND *
               work->operations;
    }
}

/* Raises `rate` to the best of a few samples, and gives the time of the last. */
static cvp_status improve(cvp_gpu_timer *timer, const workload *work, double *rate, double *ns) {
    for (int32_t i = 0; i < SAMPLES; i++) {
        cvp_sample sample = {0};
        /* The first launch may load the kernel, which must not happen behind the hold. */
        CVP_TRY(cvp_gpu_timer_start(timer, false, i > 0, NULL));
        const double amount = launch(work);
        CVP_TRY(cvp_gpu_timer_finish(timer, NULL, &sample));
        *ns = fmax(sample.ns, 1);
        *rate = fmax(*rate, 1e9 * amount / *ns);
    }
    return cvp_ok();
}

static cvp_status measure_memory(cvp_gpu_timer *timer, workload work, double *rate) {
    static const struct {
        uint32_t threads, words_per_thread;
    } shapes[] = {{128, 1}, {256, 1}, {512, 1}, {256, 4}, {512, 16}, {256, 64}};
    for (int32_t i = 0; i < CVP_COUNT(shapes); i++) {
        const int64_t block_bytes = (int64_t)shapes[i].threads * shapes[i].words_per_thread * CVP_PROBE_WORD_BYTES;
        work.shape = (cvp_launch_shape){(uint32_t)(work.bytes / block_bytes), shapes[i].threads, timer->stream};
        double ns = 0;
        CVP_TRY(improve(timer, &work, rate, &ns));
    }
    return cvp_ok();
}

static cvp_status try_probe(cvp_gpu_timer *timer, workload work, const cvp_arithmetic_probe *probe,
                            uint32_t multiprocessors, double *rate) {
    work.probe = probe;
    CVP_TRY(cvp_cuda_status(probe->count(work.ceiling, &work.operations), "loading a probe"));
    if (work.operations == 0)
        return cvp_ok();
    for (uint32_t blocks_each = 2; blocks_each <= 8; blocks_each *= 2) {
        work.shape = (cvp_launch_shape){blocks_each * multiprocessors, 256, timer->stream};
        work.rounds = TRIAL_ROUNDS;
        double ns = 0;
        CVP_TRY(improve(timer, &work, rate, &ns));
        work.rounds = (int32_t)ceil(TRIAL_ROUNDS * ARITHMETIC_NS / ns);
        CVP_TRY(improve(timer, &work, rate, &ns));
    }
    return cvp_ok();
}

static cvp_status measure_arithmetic(cvp_gpu_timer *timer, workload work, uint32_t multiprocessors, double *rate) {
    if (work.ceiling < CVP_CEILING_MATRIX_F16)
        return try_probe(timer, work, &cvp_thread_probe, multiprocessors, rate);
    CVP_TRY(try_probe(timer, work, &cvp_warp_probe, multiprocessors, rate));
    return try_probe(timer, work, &cvp_warpgroup_probe, multiprocessors, rate);
}

static cvp_status measure_all(cvp_gpu_timer *timer, workload work, uint32_t multiprocessors, double *ceilings) {
    cvp_launch_write((cvp_launch_shape){8 * multiprocessors, 256, timer->stream}, work.source, work.bytes);
    CVP_TRY(cvp_cuda_status(cudaGetLastError(), "filling the ceilings' buffer"));
    for (int32_t i = 0; i < CVP_CEILING_COUNT; i++) {
        work.ceiling = (cvp_ceiling)i;
        ceilings[i] = 0;
        CVP_TRY(i <= CVP_CEILING_WRITE ? measure_memory(timer, work, &ceilings[i])
                                       : measure_arithmetic(timer, work, multiprocessors, &ceilings[i]));
    }
    return cvp_ok();
}

cvp_status cvp_measure_gpu_ceilings(cvp_gpu_timer *timer, int32_t multiprocessors, double ceilings[CVP_CEILING_COUNT]) {
    const char *doing = "allocating the ceilings' buffers";
    size_t available = 0, total = 0;
    (void)cudaGetLastError();
    CVP_TRY(cvp_cuda_status(cudaMemGetInfo(&available, &total), doing));
    const int64_t wanted = cvp_max(BUFFER_CACHES * timer->cache_bytes, LEAST_BUFFER_BYTES);
    const int64_t bytes = cvp_round_up(cvp_min(wanted, (int64_t)available / 3), 1 << 20);
    if (bytes <= LEAST_BUFFER_CACHES * timer->cache_bytes)
        return cvp_fail(CVP_OUT_OF_MEMORY, "%zu bytes of free device memory are too few to measure the ceilings",
                        available);

    void *buffers = NULL;
    CVP_TRY(cvp_cuda_status(cudaMalloc(&buffers, 2 * (size_t)bytes), doing));
    const workload work = {.source = buffers, .target = (uint8_t *)buffers + bytes, .bytes = bytes};
    const cvp_status status = measure_all(timer, work, (uint32_t)multiprocessors, ceilings);
    cvp_gpu_timer_release(timer);
    (void)cudaFree(buffers);
    return status;
}
