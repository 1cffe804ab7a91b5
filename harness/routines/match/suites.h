/* The four matchers. Their parameters and fills are described in docs/routines/matching.md. */
#ifndef HARNESS_ROUTINES_MATCH_SUITES_H
#define HARNESS_ROUTINES_MATCH_SUITES_H

#include "harness/routines/common/suites.h"

typedef enum matcher { MATCHER_MATCH, MATCHER_KNN, MATCHER_RADIUS, MATCHER_DISTANCES, MATCHER_COUNT } matcher;

matcher matcher_of(const suite *s);

/* The columns of a case's `distance` output. */
int64_t matcher_slots(const test_case *c, int64_t train_rows);

#endif
