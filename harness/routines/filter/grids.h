/* The filters' cases. */
#ifndef HARNESS_ROUTINES_FILTER_GRIDS_H
#define HARNESS_ROUTINES_FILTER_GRIDS_H

#include "harness/engine/cases/suite.h"

void list_filter_cases(const suite *self, grid_kind kind, grid *g);

#endif
