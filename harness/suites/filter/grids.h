/* The filters' cases. */
#ifndef HARNESS_SUITES_FILTER_GRIDS_H
#define HARNESS_SUITES_FILTER_GRIDS_H

#include "harness/engine/suite.h"

void list_filter_cases(const suite *self, grid_kind kind, grid *g);

#endif
