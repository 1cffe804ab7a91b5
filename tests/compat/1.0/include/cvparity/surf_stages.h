/* SURF's stages as routines of their own, to find where an implementation goes wrong or spends its time. In order:
 * integral (reduce.h), surf_hessian, surf_maxima, surf_refine, surf_orient, surf_describe.
 *
 * Responses and traces are stacks: f32 matrices as wide as the image, with the layers one below the other. Octave o has
 * layers + 2 of them, each (image rows >> o) high, using the first (image columns >> o) columns. All else is 0.
 *
 * A stage reads the first min(count, capacity) entries of a list that it is given. */
#ifndef CVPARITY_SURF_STAGES_H
#define CVPARITY_SURF_STAGES_H

#include "cvparity/surf.h"

/* A row of a list of candidates: s32, CVP_CANDIDATE_COLUMNS wide. The list ascends by these fields, in this order. */
typedef struct cvp_surf_candidate {
    int32_t octave, layer, row, col;
} cvp_surf_candidate;
#define CVP_CANDIDATE_COLUMNS 4

/* The row at which a layer starts in a stack. Layer 0 of the octave after the last gives the stack's height. */
CVP_API int64_t cvp_surf_stack_row(int64_t image_rows, int32_t layers, int32_t octave, int32_t layer);

typedef struct cvp_surf_hessian_args {
    uint32_t size;
    cvp_surf_settings settings;
    cvp_mat integral;
    cvp_mat responses, traces;
} cvp_surf_hessian_args;

typedef struct cvp_surf_maxima_args {
    uint32_t size;
    cvp_surf_settings settings;
    int64_t image_rows;
    cvp_mat responses;
    cvp_mat mask; /* optional */
    cvp_mat candidates, count;
} cvp_surf_maxima_args;

/* Drops a candidate that surf_maxima could not have given for lying outside the searched layers and borders. */
typedef struct cvp_surf_refine_args {
    uint32_t size;
    cvp_surf_settings settings;
    int64_t image_rows;
    cvp_mat responses, traces;
    cvp_mat mask; /* optional */
    cvp_mat candidates, candidate_count;
    cvp_mat keypoints, count; /* strongest first */
} cvp_surf_refine_args;

/* Sets the angles, and drops what cannot be oriented or described. The order stays. */
typedef struct cvp_surf_orient_args {
    uint32_t size;
    cvp_surf_settings settings;
    cvp_mat integral;
    cvp_mat given, given_count;
    cvp_mat keypoints, count;
} cvp_surf_orient_args;

/* A keypoint that is not finite, or whose size is out of range, gets NaN. So do all in an empty image. */
typedef struct cvp_surf_describe_args {
    uint32_t size;
    cvp_surf_settings settings;
    cvp_mat image;
    cvp_mat keypoints, count;
    cvp_mat descriptors;
} cvp_surf_describe_args;

/* clang-format off */
#define CVP_SURF_HESSIAN_DEFAULTS CVP_ARGS_WITH(cvp_surf_hessian_args, CVP_FIELD(settings, CVP_SURF_SETTINGS_DEFAULTS))
#define CVP_SURF_MAXIMA_DEFAULTS CVP_ARGS_WITH(cvp_surf_maxima_args, CVP_FIELD(settings, CVP_SURF_SETTINGS_DEFAULTS))
#define CVP_SURF_REFINE_DEFAULTS CVP_ARGS_WITH(cvp_surf_refine_args, CVP_FIELD(settings, CVP_SURF_SETTINGS_DEFAULTS))
#define CVP_SURF_ORIENT_DEFAULTS CVP_ARGS_WITH(cvp_surf_orient_args, CVP_FIELD(settings, CVP_SURF_SETTINGS_DEFAULTS))
#define CVP_SURF_DESCRIBE_DEFAULTS \
    CVP_ARGS_WITH(cvp_surf_describe_args, CVP_FIELD(settings, CVP_SURF_SETTINGS_DEFAULTS))
/* clang-format on */

CVP_API cvp_status cvp_ref_surf_hessian(const cvp_surf_hessian_args *args);
CVP_API cvp_status cvp_ref_surf_maxima(const cvp_surf_maxima_args *args);
CVP_API cvp_status cvp_ref_surf_refine(const cvp_surf_refine_args *args);
CVP_API cvp_status cvp_ref_surf_orient(const cvp_surf_orient_args *args);
CVP_API cvp_status cvp_ref_surf_describe(const cvp_surf_describe_args *args);

CVP_API cvp_status cvp_gpu_surf_hessian(cvp_gpu_context *context, const cvp_surf_hessian_args *args);
CVP_API cvp_status cvp_gpu_surf_maxima(cvp_gpu_context *context, const cvp_surf_maxima_args *args);
CVP_API cvp_status cvp_gpu_surf_refine(cvp_gpu_context *context, const cvp_surf_refine_args *args);
CVP_API cvp_status cvp_gpu_surf_orient(cvp_gpu_context *context, const cvp_surf_orient_args *args);
CVP_API cvp_status cvp_gpu_surf_describe(cvp_gpu_context *context, const cvp_surf_describe_args *args);

#endif
