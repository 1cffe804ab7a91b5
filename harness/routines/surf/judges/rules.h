/* What holds of any list of SURF's, judged without a reference. The rules are in docs/routines/surf.md. */
#ifndef HARNESS_ROUTINES_SURF_JUDGES_RULES_H
#define HARNESS_ROUTINES_SURF_JUDGES_RULES_H

#include "harness/routines/surf/judges/lists.h"

/* What holds of any detected keypoints: order, ranges, the mask (which may be left out), and unused rows. */
void judge_detected(const surf_list *got, cvp_surf_settings settings, const cvp_mat *image_shape, const cvp_mat *mask,
                    bool oriented, finding *f);

/* The list is `given` with new angles, and lacks only keypoints that the contract allows to be dropped. */
void judge_oriented(const surf_list *got, const cvp_mat *given, bool upright, const cvp_mat *image_shape, finding *f);

/* Each row has length 1 or 0, or is NaN if it is unused or its keypoint cannot be described. */
void judge_unit_descriptors(const surf_list *got, const cvp_mat *keypoints, bool upright, const cvp_mat *image_shape,
                            finding *f);

#endif
