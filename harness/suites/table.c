#include "harness/engine/suite.h"
#include "harness/suites/match/suites.h"

const suite *const all_suites[] = {&match_suite, &knn_suite, &radius_suite, &distances_suite, NULL};
