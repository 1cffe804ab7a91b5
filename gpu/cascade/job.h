/* A detection as its kernels see it. A tile is 32 windows across, so a row of its windows is one word of a bitmap. */
#ifndef GPU_CASCADE_JOB_H
#define GPU_CASCADE_JOB_H

#include "core/contracts/cascade.h"
#include "gpu/runtime/context.h"

enum {
    CVP_CASCADE_TILE_COLS = 32,
    CVP_CASCADE_WARP_ROWS = 4,
    CVP_CASCADE_LIST_THREADS = 1024, /* also the bitmap words that a block lists */
    CVP_CASCADE_STEPS = 2,
    CVP_CASCADE_NODE_QUADS = 3
};

typedef struct cvp_cascade_level {
    double stride_x, stride_y; /* source pixels for one of the level */
    float scale;
    int32_t step;         /* pixels from a window to the next: 1 or 2 */
    int32_t across, down; /* windows */
    int32_t first_tile, first_word;
} cvp_cascade_level;

/* A block's memory, for the longer step. Places are in words from the start. */
typedef struct cvp_cascade_tile {
    int32_t rows;  /* of windows */
    int32_t pitch; /* of the integrals; odd */
    int32_t tilted, norms, taps, pixels, control, words;
} cvp_cascade_tile;

typedef struct cvp_cascade_goal {
    int64_t votes; /* the least that pass */
    int64_t end;
} cvp_cascade_goal;

typedef struct cvp_cascade_state {
    int32_t corrupt, windows;
} cvp_cascade_state;

typedef struct cvp_cascade_job {
    cvp_cascade_detect_args call;
    cvp_cascade_tile tile;
    int32_t few, level_count, tiles, words;
    bool lists_windows;
    int32_t spilled_blocks; /* 0 if the tile fits shared memory */

    cvp_cascade_state *state;
    cvp_cascade_level *levels;
    cvp_cascade_goal *goals;
    uint4 *nodes;          /* by step, then quad, then node; see node.cuh */
    uint32_t *passed;      /* the windows that passed every stage */
    uint32_t *failed;      /* those that failed the first, and so make the next one be skipped */
    int32_t *block_counts; /* of passed windows */
    cvp_cascade_object *windows, *groups;
    int32_t *earlier;        /* for each window, an earlier one of its group, or itself */
    uint32_t *spilled_tiles; /* one for each of the spilled blocks */
} cvp_cascade_job;

CVP_INTERNAL cvp_status cvp_cascade_allow_shared(const cvp_gpu_limits *limits);

/* `levels` is on the host, and travels in kernel arguments. */
CVP_INTERNAL void cvp_launch_cascade_search(cudaStream_t stream, const cvp_cascade_job *job,
                                            const cvp_cascade_level *levels);
CVP_INTERNAL void cvp_launch_cascade_list(cudaStream_t stream, const cvp_cascade_job *job);

#endif
