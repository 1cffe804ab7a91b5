/* The 21 x 21 patch that a keypoint's descriptor is made from. */
#ifndef REF_CPU_SURF_PATCH_H
#define REF_CPU_SURF_PATCH_H

#include "ref_cpu/surf/scale.h"

typedef struct cvp_patch {
    int32_t at[CVP_PATCH_SIDE][CVP_PATCH_SIDE];
} cvp_patch;

/* The keypoint can be described, and the image is not empty. */
void cvp_cut_patch(const cvp_mat *image, const cvp_keypoint *point, cvp_surf_settings settings, cvp_patch *patch);

#endif
