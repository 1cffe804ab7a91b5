/* The launchers of transpose and flip. They only enqueue, and take no empty view. */
#ifndef GPU_GEOMETRY_LAUNCH_H
#define GPU_GEOMETRY_LAUNCH_H

#include "core/base/view.h"
#include "gpu/runtime/stream.h"

typedef struct cvp_transpose_shape {
    const char *name;
    int32_t band; /* tiles that consecutive blocks take down the source before they move right */
} cvp_transpose_shape;

typedef struct cvp_flip_shape {
    const char *name;
    int32_t items; /* rows per thread: 2 or 4 */
    int32_t lanes; /* the most threads of a block along a row: a power of two */
} cvp_flip_shape;

typedef struct cvp_move_job {
    cvp_mat src, dst;
    int32_t pixel_bytes;
    int32_t alignment;         /* the largest power of two up to 16 that divides both addresses and pitches */
    bool mirrors_x, mirrors_y; /* for flip; with neither it copies */
} cvp_move_job;

CVP_INTERNAL cvp_move_job cvp_move_job_of(const cvp_mat *src, const cvp_mat *dst);

CVP_INTERNAL void cvp_launch_transpose(cudaStream_t stream, const cvp_move_job *job, int32_t band);

/* Between views that share no byte. */
CVP_INTERNAL void cvp_launch_flip(cudaStream_t stream, const cvp_move_job *job, const cvp_flip_shape *shape);

CVP_INTERNAL void cvp_launch_flip_in_place(cudaStream_t stream, const cvp_move_job *job);

#endif
