/* The inputs of a matcher case. */
#ifndef HARNESS_SUITES_MATCH_GENERATE_H
#define HARNESS_SUITES_MATCH_GENERATE_H

#include "harness/engine/problem.h"

/* Also sets a radius case's `limit` from its `hits`, unless it has one. */
cvp_status match_generate(problem *p);

#endif
