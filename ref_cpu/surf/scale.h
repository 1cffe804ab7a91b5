/* What follows from a keypoint's size. */
#ifndef REF_CPU_SURF_SCALE_H
#define REF_CPU_SURF_SCALE_H

#include <math.h>

#include "core/contracts/surf.h"

enum { CVP_PATCH_SIDE = 21, CVP_MOST_KEYPOINT_SIZE = 8192, CVP_MOST_WINDOW_SIDE = 3 * CVP_MOST_KEYPOINT_SIZE };

static inline float cvp_keypoint_scale(const cvp_keypoint *point) {
    return (point->size * 1.2F) / 9;
}

static inline bool cvp_can_be_described(const cvp_keypoint *point) {
    return isfinite(point->x) && isfinite(point->y) && point->size <= CVP_MOST_KEYPOINT_SIZE &&
           CVP_PATCH_SIDE * cvp_keypoint_scale(point) >= CVP_PATCH_SIDE;
}

#endif
