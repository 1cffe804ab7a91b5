#ifndef HARNESS_ROUTINES_ARITHMETIC_GRIDS_H
#define HARNESS_ROUTINES_ARITHMETIC_GRIDS_H

#include "harness/engine/cases/suite.h"

void list_min_cases(const suite *self, grid_kind kind, grid *g);
void list_pow_cases(const suite *self, grid_kind kind, grid *g);
void list_lshift_cases(const suite *self, grid_kind kind, grid *g);
void list_blend_cases(const suite *self, grid_kind kind, grid *g);

#endif
