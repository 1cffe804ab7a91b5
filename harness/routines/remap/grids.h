#ifndef HARNESS_ROUTINES_REMAP_GRIDS_H
#define HARNESS_ROUTINES_REMAP_GRIDS_H

#include "harness/engine/cases/suite.h"

void list_remap_cases(const suite *self, grid_kind kind, grid *g);

#endif
