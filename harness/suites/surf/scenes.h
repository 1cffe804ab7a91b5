/* The images and masks of SURF's cases. Stored results name them, so they never change. */
#ifndef HARNESS_SUITES_SURF_SCENES_H
#define HARNESS_SUITES_SURF_SCENES_H

#include "harness/engine/problem.h"

typedef enum scene_mask {
    SCENE_MASK_NONE,
    SCENE_MASK_DRAWN,
    SCENE_MASK_RANDOM,
    SCENE_MASK_STRIPES,
    SCENE_MASK_ZERO,
    SCENE_MASK_FULL,
    SCENE_MASK_EMPTY
} scene_mask;

extern const char *const scene_names[], *const scene_mask_names[];

/* Fills a contiguous u8 matrix with a pattern, or else with the shipped photograph of that name, which is cropped or
 * mirror-tiled from its top left corner. */
cvp_status paint_scene(const cvp_mat *image, const char *scene, uint64_t key);

/* Adds an input of that shape, painted with the case's key. */
cvp_status add_scene(problem *p, const char *name, const char *scene, cvp_mat shape);

/* Adds the input "mask", unless the case has none. */
cvp_status add_scene_mask(problem *p);

#endif
