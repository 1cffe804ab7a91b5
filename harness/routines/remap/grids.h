#ifndef HARNESS_ROUTINES_REMAP_GRIDS_H
#define HARNESS_ROUTINES_REMAP_GRIDS_H

#include "harness/engine/cases/suite.h"

extern const char *const interpolation_names[]; /* a choice's index + 1 is its cvp_interpolation */

/* clang-format off */
#define INTERPOLATION_PARAM {"interp", PARAM_CHOICE, PARAM_HEADLINE, "linear", 0, 0, interpolation_names, "interpolation"}
/* clang-format on */

void list_remap_cases(const suite *self, grid_kind kind, grid *g);
void list_warp_cases(const suite *self, grid_kind kind, grid *g);

#endif
