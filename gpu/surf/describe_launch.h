/* The launchers of orientation and description. They only enqueue; cvp_gpu_enter reports a launch that failed. */
#ifndef GPU_SURF_DESCRIBE_LAUNCH_H
#define GPU_SURF_DESCRIBE_LAUNCH_H

#include "gpu/surf/describe.h"

enum {
    CVP_DISC_SAMPLES = 113,      /* that vote on a keypoint's direction */
    CVP_COMPACTION_BLOCKS = 256, /* at most */
    CVP_PATCH_SIDE = 21,
    CVP_PATCH_BYTES = 448, /* 21 x 21, in whole 32-byte sectors */
    CVP_QUAD_STRIP = 8,    /* columns in a strip of quads */
    CVP_WINDOW_CLASSES = 9
};

typedef struct cvp_describe_grid {
    uint32_t blocks, warps; /* warps per block */
} cvp_describe_grid;

/* The first min(*count, rows) rows, or all if `count` is NULL. */
typedef struct cvp_keypoint_list {
    cvp_mat rows;
    const int32_t *count;
} cvp_keypoint_list;

typedef struct __attribute__((aligned(8))) cvp_disc_sample {
    int8_t p, q;
    int16_t rank; /* in the order of summation */
    float weight;
} cvp_disc_sample;

/* Row by row, so that neighbouring lanes read the same lines of the integral. */
typedef struct cvp_disc {
    cvp_disc_sample samples[CVP_DISC_SAMPLES];
} cvp_disc;

typedef struct cvp_orient_job {
    cvp_keypoint_list keypoints;
    cvp_mat integral;
    int32_t width, height; /* of the image */
    bool upright;
    cvp_mat angles; /* f32, one column; negative for a keypoint that is dropped */
} cvp_orient_job;

/* With sampling=area (x, y) is where the window's first row starts, and otherwise its centre. */
typedef struct cvp_window {
    float x, y;
    float cosine, sine; /* C and S of the contract */
    int32_t side;       /* 0 if the keypoint cannot be described */
} cvp_window;

typedef struct cvp_patch_queue {
    unsigned long long next_ticket; /* the type that atomicAdd takes */
    uint32_t class_sizes[CVP_WINDOW_CLASSES];
} cvp_patch_queue;

typedef struct cvp_patch_job {
    cvp_mat image;
    cvp_keypoint_list keypoints;
    bool upright;
    cvp_window *windows;
    /* The rest is NULL with sampling=fast. */
    uint32_t *quads; /* each pixel with its right, lower and lower right neighbours, in strips from top to bottom */
    cvp_patch_queue *queue;
    int32_t *members; /* for each class, room for the index of every keypoint */
    uint8_t *patches;
} cvp_patch_job;

typedef struct cvp_gradient_weights {
    float along[CVP_PATCH_SIDE - 1];
} cvp_gradient_weights;

CVP_INTERNAL void cvp_launch_orient(cvp_chain chain, cvp_describe_grid grid, const cvp_orient_job *job,
                                    const cvp_disc *disc);

/* Copies the keypoints that have an angle into `found`. `block_counts` has CVP_COMPACTION_BLOCKS entries. */
CVP_INTERNAL void cvp_launch_keep_oriented(cudaStream_t stream, const cvp_orient_job *job, int32_t *block_counts,
                                           const cvp_surf_features *found);

/* Also empties the queue. Needs an image that is not empty. If the chain overlaps, this runs beside the kernel before
 * it, so that one must not write the image or use the queue, and must have awaited all earlier ones. */
CVP_INTERNAL void cvp_launch_pack_quads(cvp_chain chain, const cvp_patch_job *job);

/* Also fills the queue, if there is one. */
CVP_INTERNAL void cvp_launch_place_windows(cvp_chain chain, const cvp_patch_job *job);

CVP_INTERNAL void cvp_launch_area_patches(cvp_chain chain, cvp_describe_grid grid, const cvp_patch_job *job);

/* From the job's patches if it has them, and otherwise from the image by sampling=fast. */
CVP_INTERNAL void cvp_launch_descriptors(cvp_chain chain, cvp_describe_grid grid, const cvp_patch_job *job,
                                         const cvp_gradient_weights *weights, const cvp_mat *descriptors);

#endif
