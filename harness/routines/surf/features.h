/* The keypoints and descriptors of one image, as `surf` and `surf_match` both give them. */
#ifndef HARNESS_ROUTINES_SURF_FEATURES_H
#define HARNESS_ROUTINES_SURF_FEATURES_H

#include "cvparity/surf.h"
#include "harness/engine/cases/suite.h"

/* The names of the operands of one image. */
typedef struct side {
    const char *image, *keypoints, *descriptors, *count;
} side;

cvp_surf_features features_of(const problem *p, const cvp_mat *views, const side *s);

/* Adds the outputs of the side's image. */
cvp_status add_features(problem *p, const side *s);

void judge_features(const problem *p, const cvp_mat *got, const cvp_mat *expected, const side *s, finding *f);
void remark_on_features(const problem *p, const cvp_mat *got, const side *s, const char *name);
work estimate_features(const test_case *c);

#endif
