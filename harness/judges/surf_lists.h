/* The strict judges of SURF's lists. Their rules are in docs/routines/surf.md. */
#ifndef HARNESS_JUDGES_SURF_LISTS_H
#define HARNESS_JUDGES_SURF_LISTS_H

#include "cvparity/surf.h"
#include "harness/judges/finding.h"
#include "harness/judges/lists.h"

typedef struct surf_list {
    const char *name;
    cvp_mat rows, count;
} surf_list;

/* The same count, the same bits in the used rows, and zeros in the rest. `expected` has at least the used rows. */
void judge_same_list(const surf_list *got, const surf_list *expected, finding *f);

/* One used row in a thousand, rounded up, may differ, by at most 0.001. Returns how many do. */
int64_t judge_same_descriptors(const surf_list *got, const cvp_mat *expected, finding *f);

/* The rest need no reference. */

/* No used row holds a NaN or an infinity. Asked first, so that a milder fault does not hide this one. */
void judge_finite(const surf_list *got, finding *f);

/* What holds of any detected keypoints: order, ranges, the mask (which may be left out), and unused rows. */
void judge_detected(const surf_list *got, cvp_surf_settings settings, const cvp_mat *image_shape, const cvp_mat *mask,
                    bool oriented, finding *f);

/* The list is `given` with new angles, and lacks only keypoints that the contract allows to be dropped. */
void judge_oriented(const surf_list *got, const cvp_mat *given, bool upright, const cvp_mat *image_shape, finding *f);

/* Each row has length 1 or 0, or is NaN if it is unused or its keypoint cannot be described. */
void judge_unit_descriptors(const surf_list *got, const cvp_mat *keypoints, bool upright, const cvp_mat *image_shape,
                            finding *f);

/* Euclidean; NaN if either has one. */
double descriptor_distance(const float *a, const float *b, int64_t length);

bool is_all_nan(const float *values, int64_t length);

#endif
