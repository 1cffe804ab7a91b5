#ifndef HARNESS_SUITES_CASCADE_GRIDS_H
#define HARNESS_SUITES_CASCADE_GRIDS_H

#include "harness/engine/suite.h"

void list_cascade_cases(const suite *self, grid_kind kind, grid *g);

#endif
