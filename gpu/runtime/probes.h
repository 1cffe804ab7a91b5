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

/* Each thread issues `rounds` times CVP_INSTRUCTIONS_PER_ROUND of the instruction that an arithmetic ceiling is about.
 * `sink` has room for 8 bytes. */
#define CVP_INSTRUCTIONS_PER_ROUND 512
CVP_INTERNAL void cvp_launch_arithmetic(cvp_launch_shape shape, cvp_ceiling ceiling, int32_t rounds, void *sink);

/* The multiply-adds of one matrix instruction that fall to each thread; 0 if the current device, or the code that was
 * built for it, lacks the instruction. Otherwise it can be launched like an arithmetic probe, in whole warps. */
CVP_INTERNAL cudaError_t cvp_matrix_multiply_adds(cvp_ceiling ceiling, int32_t *per_thread);
CVP_INTERNAL void cvp_launch_matrix(cvp_launch_shape shape, cvp_ceiling ceiling, int32_t rounds, void *sink);

#endif
