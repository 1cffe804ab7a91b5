/* A reduction as its kernels see it: the input, and which thread reads which part.
 *
 * A row is cut into vectors of 16 bytes, counted from its first element whatever its address. The vector columns that
 * aligned loads can fetch without leaving any row are the body. The few before and after them are the edges. */
#ifndef GPU_REDUCE_JOB_H
#define GPU_REDUCE_JOB_H

#include "core/base/base.h"
#include "cvparity/mat.h"

enum {
    CVP_REDUCE_MOST_THREADS = 512,     /* in a block */
    CVP_REDUCE_RESIDENT_THREADS = 1024 /* that a multiprocessor runs at once */
};

typedef struct cvp_reduce_shape {
    const char *name;
    int32_t threads; /* per block */
    int32_t items;   /* 16-byte vectors per thread, until the grid reaches its limit */
} cvp_reduce_shape;

enum {
    CVP_REDUCE_VECTOR_BYTES = 16,
    CVP_REDUCE_MOST_STEPS = 2048, /* vectors per thread: the squares of that many u8 vectors fit an int32_t */
    CVP_REDUCE_MOST_OUTPUTS = 4,  /* channels, or the two extremes */
    CVP_REDUCE_PARTIAL_BYTES = 16 /* the most that a block stores per output */
};

/* Threads stand side by side along an axis, and step on together. */
typedef struct cvp_reduce_axis {
    uint32_t threads;
    uint32_t steps, longer;      /* the first `longer` threads take one step more */
    int64_t src_step, mask_step; /* bytes */
    int64_t position_step;       /* elements, in row order */
} cvp_reduce_axis;

typedef struct cvp_reduce_job {
    const uint8_t *src, *mask;
    int64_t src_pitch, mask_pitch;
    int64_t rows, row_elements; /* contiguous rows count as one */
    int64_t image_cols;         /* of the caller's view */
    cvp_type type;
    uint32_t channels;
    bool aligned; /* every vector starts on a 16-byte boundary, and there is no mask */

    /* The channels repeat after one, two or three vectors. These counts and across.threads are multiples of that
     * period, so every vector of a thread starts with the same channel. */
    uint32_t head_vectors, edge_vectors;
    int64_t body_vectors;

    int32_t blocks, threads;
    cvp_reduce_axis across, down; /* the body */
    bool down_first;              /* the inner loop takes the axis with more steps */
    uint32_t edge_rows;           /* rows whose edges the grid reads at once */

    bool overlaps;  /* as in a cvp_chain */
    void *partials; /* outputs x blocks */
    void *result;
    uint8_t *locations; /* NULL unless wanted */
    int64_t locations_pitch;
} cvp_reduce_job;

#endif
