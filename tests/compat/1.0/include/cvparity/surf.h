/* SURF keypoints and descriptors, the same as OpenCV's CPU version gives. The contract is in docs/routines/surf.md.
 *
 * A list is a matrix with an entry per row; its rows are its capacity. Its `count` (s32, 1 x 1) is the true number of
 * entries, also when only the first of them fit. Unused rows are zero, and in descriptors NaN, which no matcher takes
 * for a candidate: descriptors can be matched without reading the count back. */
#ifndef CVPARITY_SURF_H
#define CVPARITY_SURF_H

#include "cvparity/args.h"
#include "cvparity/gpu.h"
#include "cvparity/mat.h"

#define CVP_SURF_MAX_SIDE 65536
#define CVP_SURF_MAX_PIXELS 1073741824
#define CVP_SURF_MAX_OCTAVES 8 /* so that every box sum fits 32 bits, and every size can be described */
#define CVP_SURF_MAX_LAYERS 8

/* A row of a list of keypoints: f32, CVP_KEYPOINT_COLUMNS wide. */
typedef struct cvp_keypoint {
    float x, y, size;
    float angle; /* degrees, clockwise on the screen; 270 if upright; -1 before orientation */
    float response, octave, laplacian;
} cvp_keypoint;
#define CVP_KEYPOINT_COLUMNS 7

typedef enum cvp_sampling {
    CVP_SAMPLING_UNSET = 0,
    CVP_SAMPLING_AREA = 1, /* as OpenCV's CPU version */
    CVP_SAMPLING_FAST = 2  /* four pixels per patch value at any scale; its descriptors do not mix with the others */
} cvp_sampling;

/* What a routine does not need, it ignores. */
typedef struct cvp_surf_settings {
    float threshold;
    int32_t octaves;
    int32_t layers; /* searched per octave */
    int32_t upright;
    int32_t length; /* of a descriptor: 64 or 128 */
    cvp_sampling sampling;
} cvp_surf_settings;

typedef struct cvp_surf_features {
    cvp_mat keypoints;   /* strongest first */
    cvp_mat descriptors; /* f32, a row per row of `keypoints`; may be left out */
    cvp_mat count;
} cvp_surf_features;

typedef struct cvp_surf_args {
    uint32_t size;
    cvp_surf_settings settings;
    cvp_mat image; /* u8, one channel */
    cvp_mat mask;  /* optional; u8, of the image's size */
    cvp_mat given; /* optional keypoints to describe, in their order, instead of detected ones; then no mask */
    cvp_surf_features found;
} cvp_surf_args;

/* The whole job for two images: SURF on both, each query's two nearest by L2, and the ratio test. */
typedef struct cvp_surf_match_args {
    uint32_t size;
    cvp_surf_settings settings;
    cvp_mat query_image, train_image;
    double ratio;                   /* above 0, and at most 1 */
    cvp_surf_features query, train; /* with descriptors */
    cvp_mat index, distance;        /* as from knn with k = 2, a row per row of query.keypoints */
    /* s32, as many rows x 1: the nearest if there are two and distance 0 < ratio x distance 1, else -1 */
    cvp_mat matches;
} cvp_surf_match_args;

/* clang-format off */
#define CVP_SURF_SETTINGS_DEFAULTS {100, 4, 2, 0, 64, CVP_SAMPLING_AREA}
#define CVP_SURF_DEFAULTS CVP_ARGS_WITH(cvp_surf_args, CVP_FIELD(settings, CVP_SURF_SETTINGS_DEFAULTS))
#define CVP_SURF_MATCH_DEFAULTS \
    CVP_ARGS_WITH(cvp_surf_match_args, CVP_FIELD(settings, CVP_SURF_SETTINGS_DEFAULTS) CVP_FIELD(ratio, 0.7))
/* clang-format on */

CVP_API cvp_status cvp_ref_surf(const cvp_surf_args *args);
CVP_API cvp_status cvp_ref_surf_match(const cvp_surf_match_args *args);

CVP_API cvp_status cvp_gpu_surf(cvp_gpu_context *context, const cvp_surf_args *args);
CVP_API cvp_status cvp_gpu_surf_match(cvp_gpu_context *context, const cvp_surf_match_args *args);

#endif
