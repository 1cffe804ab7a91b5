/* How an element-wise call is cut up. A row is a run of whole groups, aligned in the destination, and the edge values
 * before and after it. Every row has the same number of each; only the start of the run differs. */
#ifndef GPU_COMMON_MAP_PLAN_H
#define GPU_COMMON_MAP_PLAN_H

#include "core/dispatch/table.h"
#include "cvparity/gpu.h"
#include "cvparity/mat.h"
#include "gpu/runtime/stream.h"

enum { CVP_MAP_MAX_THREADS = 512 };

typedef struct cvp_map_shape {
    const char *name;
    int32_t threads; /* per block: a power of two */
    int32_t items;   /* groups per thread; a group is 16 bytes of the widest operand */
} cvp_map_shape;

enum { CVP_MAP_MAX_INPUTS = 4, CVP_GROUP_BYTES = 16 };

typedef struct cvp_map_operand {
    uint8_t *data;
    int64_t pitch;
    int32_t spread; /* destination values that share one of its values */
} cvp_map_operand;

typedef struct cvp_map_plan {
    cvp_map_operand dst, inputs[CVP_MAP_MAX_INPUTS];
    int64_t rows;   /* 1 if every view is contiguous */
    int64_t groups; /* per row */
    int32_t edges;  /* values per row outside the groups */
    int32_t lead;   /* the run starts at the first aligned value from this one on */
    int32_t channels;
    int32_t items;
    int32_t group_lane_bits, edge_lane_bits; /* log2 of the threads of a block that share a row */
    uint32_t tiles;                          /* blocks along a row's groups */
    uint32_t edge_blocks;                    /* these come first in the grid */
    uint32_t blocks;                         /* 0: nothing is to be launched */
    uint32_t threads;
    bool is_forced; /* the caller named the variant */
    cudaStream_t stream;
} cvp_map_plan;

/* Chooses the variant and plans the launch. Each input has the size of `dst`, and its channels or one. */
CVP_INTERNAL cvp_status cvp_plan_map(cvp_gpu_context *context, cvp_features features, const cvp_mat *dst,
                                     const cvp_mat *inputs, int32_t input_count, cvp_map_plan *plan);

#endif
