/* The kernels that measure: the timer's helpers and the ceilings' workloads. Launch errors are left pending. */
#ifndef GPU_RUNTIME_PROBES_H
#define GPU_RUNTIME_PROBES_H

#include <cuda_runtime_api.h>

#include "core/base/platform.h"

/* Mapped pinned memory, through which the host and the timer's kernels talk. */
typedef struct cvp_timer_signals {
    uint32_t released, timed_out;
    uint64_t cycles, ns;
} cvp_timer_signals;

typedef struct cvp_launch_shape {
    uint32_t blocks, threads;
    cudaStream_t stream;
} cvp_launch_shape;

/* Spins until `released` is set, or sets `timed_out` after `limit_ns`. */
CVP_INTERNAL void cvp_launch_hold(cudaStream_t stream, volatile cvp_timer_signals *signals, uint64_t limit_ns);

CVP_INTERNAL void cvp_launch_delay(cudaStream_t stream, int32_t microseconds);

/* Sets `cycles` and `ns` to one short interval on the two clocks. */
CVP_INTERNAL void cvp_launch_clock_probe(cudaStream_t stream, volatile cvp_timer_signals *signals);

/* These take whole 16-byte words, in any shape. What is written is pseudo-random, and what is read must be that. */
#define CVP_PROBE_WORD_BYTES 16
CVP_INTERNAL void cvp_launch_write(cvp_launch_shape shape, void *data, int64_t bytes);
CVP_INTERNAL void cvp_launch_read(cvp_launch_shape shape, void *data, int64_t bytes);
CVP_INTERNAL void cvp_launch_copy(cvp_launch_shape shape, void *to, const void *from, int64_t bytes);

#define CVP_INSTRUCTIONS_PER_ROUND 512

/* An instruction that reaches for an arithmetic ceiling. */
typedef struct cvp_arithmetic_probe {
    /* The operations of one instruction that fall to each thread; 0 if the current device, or the code that was built
     * for it, lacks the instruction. */
    cudaError_t (*count)(cvp_ceiling ceiling, int32_t *per_thread);
    /* Each thread issues `rounds` times CVP_INSTRUCTIONS_PER_ROUND of it. A block has a multiple of 128 threads, and
     * `sink` has room for 8 bytes. */
    void (*launch)(cvp_launch_shape shape, cvp_ceiling ceiling, int32_t rounds, void *sink);
} cvp_arithmetic_probe;

/* The last two are for the matrix ceilings. */
extern const cvp_arithmetic_probe cvp_thread_probe, cvp_warp_probe, cvp_warpgroup_probe;

#endif
