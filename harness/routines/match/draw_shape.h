#ifndef HARNESS_ROUTINES_MATCH_DRAW_SHAPE_H
#define HARNESS_ROUTINES_MATCH_DRAW_SHAPE_H

#include "harness/engine/cases/case.h"

/* Any type and norm, with sizes log-uniform over the range that the default sweep scatters its shapes in. */
bool knn_draw_shape(uint64_t key, test_case *c);

#endif
