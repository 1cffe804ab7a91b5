/* The cases of the reductions. */
#ifndef HARNESS_ROUTINES_REDUCE_GRIDS_H
#define HARNESS_ROUTINES_REDUCE_GRIDS_H

#include "harness/engine/cases/suite.h"

void list_sum_cases(const suite *self, grid_kind kind, grid *g);
void list_extreme_cases(const suite *self, grid_kind kind, grid *g);
void list_count_cases(const suite *self, grid_kind kind, grid *g);

#endif
