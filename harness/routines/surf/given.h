/* Made-up keypoints. Stored results name them, so they never change. */
#ifndef HARNESS_ROUTINES_SURF_GIVEN_H
#define HARNESS_ROUTINES_SURF_GIVEN_H

#include "cvparity/mat.h"
#include "harness/engine/cases/case.h"

typedef enum given_kind {
    GIVEN_NONE,
    GIVEN_STORED,
    GIVEN_EMPTY,
    GIVEN_RANDOM,
    GIVEN_BORDERS,
    GIVEN_MULTIPLES,
    GIVEN_HUGE,
    GIVEN_INVALID,
    GIVEN_LARGEST,
    GIVEN_MANY,
    GIVEN_KIND_COUNT
} given_kind;

extern const char *const given_names[];

/* Roughly the nanoseconds that the reference spends on that list, whose windows may be vast. */
double given_ns(const test_case *c);

/* The list that the case's `given` names; free its data. */
cvp_status make_given(const test_case *c, cvp_mat *list);

#endif
