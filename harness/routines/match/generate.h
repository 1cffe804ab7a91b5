/* The inputs of a matcher case. */
#ifndef HARNESS_ROUTINES_MATCH_GENERATE_H
#define HARNESS_ROUTINES_MATCH_GENERATE_H

#include "harness/engine/cases/problem.h"

/* Also sets a radius case's `limit` from its `hits`, unless it has one. */
cvp_status match_generate(problem *p);

#endif
