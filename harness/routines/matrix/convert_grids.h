/* The cases of convert_to and convert_fp16. */
#ifndef HARNESS_ROUTINES_MATRIX_CONVERT_GRIDS_H
#define HARNESS_ROUTINES_MATRIX_CONVERT_GRIDS_H

#include "harness/engine/cases/suite.h"

void list_convert_cases(const suite *self, grid_kind kind, grid *g);
void list_fp16_cases(const suite *self, grid_kind kind, grid *g);

#endif
