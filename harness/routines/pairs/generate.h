/* The inputs of a generated case of match_pairs. Stored results name their data by these recipes. */
#ifndef HARNESS_ROUTINES_PAIRS_GENERATE_H
#define HARNESS_ROUTINES_PAIRS_GENERATE_H

#include "harness/engine/cases/problem.h"

cvp_status pairs_generate(problem *p);

#endif
