/* The reductions. Their parameters are described in docs/routines/reductions.md. */
#ifndef HARNESS_SUITES_REDUCE_SUITES_H
#define HARNESS_SUITES_REDUCE_SUITES_H

#include "harness/engine/suite.h"

extern const suite sum_suite, abs_sum_suite, sqr_sum_suite, min_max_suite, min_max_loc_suite, count_non_zero_suite;
extern const suite integral_suite;

#endif
