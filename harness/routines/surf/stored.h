/* OpenCV's results in datasets/surf. */
#ifndef HARNESS_ROUTINES_SURF_STORED_H
#define HARNESS_ROUTINES_SURF_STORED_H

#include "cvparity/surf.h"
#include "harness/base/finding.h"
#include "harness/engine/cases/case.h"

typedef struct stored_result {
    const char *name;
    const char *id; /* of the case of `surf` that gives it, without the routine's name */
    bool described;
} stored_result;

enum { STORED_RESULT_COUNT = 14 };
extern const stored_result stored_results[STORED_RESULT_COUNT];

/* Whether a stored result has the keypoints of this case of `surf`. */
bool is_stored_case(const test_case *c);

typedef struct stored_tally {
    int64_t keypoints, descriptors, inexact_descriptors;
} stored_tally;

/* Holds the features to a stored result, if the case has one, and says how much was compared. */
stored_tally judge_against_stored(const test_case *c, const cvp_surf_features *got, finding *f);

#endif
