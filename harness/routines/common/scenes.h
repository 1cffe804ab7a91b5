/* The grey images that detectors are given. Stored results name them, so they never change. */
#ifndef HARNESS_ROUTINES_COMMON_SCENES_H
#define HARNESS_ROUTINES_COMMON_SCENES_H

#include "harness/engine/cases/problem.h"

extern const char *const scene_names[];

/* From the case's `rows` and `cols`. */
cvp_mat scene_shape(const test_case *c);

/* Fills a contiguous u8 matrix with a pattern, or else with the shipped photograph of that name, which is cropped or
 * mirror-tiled from its top left corner. */
cvp_status paint_scene(const cvp_mat *image, const char *scene, uint64_t key);

/* Adds an input of that shape, painted with the case's key. */
cvp_status add_scene(problem *p, const char *name, const char *scene, cvp_mat shape);

#endif
