/* The cases of SURF and its stages, described in docs/routines/surf.md. */
#ifndef HARNESS_ROUTINES_SURF_GRIDS_H
#define HARNESS_ROUTINES_SURF_GRIDS_H

#include "harness/engine/cases/suite.h"

void list_surf_cases(const suite *self, grid_kind kind, grid *g);

#endif
