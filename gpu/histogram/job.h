/* A histogram as its kernel sees it. */
#ifndef GPU_HISTOGRAM_JOB_H
#define GPU_HISTOGRAM_JOB_H

#include "cvparity/mat.h"
#include "gpu/runtime/stream.h"

typedef struct cvp_histogram_shape {
    const char *name;
    int32_t threads, blocks_per_multiprocessor;
} cvp_histogram_shape;

enum {
    CVP_HISTOGRAM_VECTOR_BYTES = 16,
    CVP_HISTOGRAM_SHARED_COUNTERS = 12288,
    /* With offset and range below 2^20, the scale's rounding stays under one step of the exact quotient. */
    CVP_HISTOGRAM_SCALE_BITS = 40
};

typedef struct cvp_histogram_job {
    const uint8_t *src;
    int64_t rows, row_bytes, pitch;  /* contiguous rows count as one */
    int64_t row_vectors;             /* aligned ones that a row can touch */
    int64_t step_rows, step_vectors; /* the grid's threads, as whole rows and a rest */
    uint64_t *bins;
    uint64_t scale; /* bins / range in fixed point, rounded up */
    int32_t lower;
    uint32_t range;
    uint32_t sign_bits; /* flipped, to make s16 unsigned; `lower` has moved with it */
    uint32_t counters;  /* in shared memory: one per u8 value, or per bin; 0 if they do not fit */
    uint32_t copy_bits; /* log2 of the copies of each */
} cvp_histogram_job;

CVP_INTERNAL void cvp_launch_histogram(cudaStream_t stream, const cvp_histogram_job *job, cvp_type type, int32_t blocks,
                                       int32_t threads);

#endif
