/* The written cases of match_pairs. */
#ifndef HARNESS_ROUTINES_PAIRS_GRIDS_H
#define HARNESS_ROUTINES_PAIRS_GRIDS_H

#include "harness/engine/cases/suite.h"

void pairs_list_cases(const suite *self, grid_kind kind, grid *g);

#endif
