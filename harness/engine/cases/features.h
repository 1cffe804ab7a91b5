/* A case as a dispatch table sees it. Which parameters count depends on the routine, so suites/features.c defines
 * these. */
#ifndef HARNESS_ENGINE_CASES_FEATURES_H
#define HARNESS_ENGINE_CASES_FEATURES_H

#include "core/dispatch/table.h"
#include "harness/engine/cases/problem.h"

/* Exactly the features, derived ones included, that the library finds in the call that the case makes. */
cvp_features case_features(const test_case *c);

/* The same for a problem whose inputs are the user's files, which the case does not describe. */
cvp_features loaded_features(const problem *p);

#endif
