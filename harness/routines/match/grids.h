/* Which matcher cases are checked, timed and swept. */
#ifndef HARNESS_ROUTINES_MATCH_GRIDS_H
#define HARNESS_ROUTINES_MATCH_GRIDS_H

#include "harness/routines/match/suites.h"

void match_list_cases(const suite *self, grid_kind kind, grid *g);

/* The small cases of GRID_QUICK or GRID_FULL, in edges.c. */
void match_list_edges(matcher routine, grid_kind kind, grid *g);

/* GRID_SWEEP, in sweep_grid.c. */
void match_list_sweep(matcher routine, grid *g);

/* The largest shapes that the default sweep covers. An audit draws from the same range. */
enum { SWEPT_LENGTH = 1024, SWEPT_QUERIES = 8192, SWEPT_TRAIN_ROWS = 65536, SWEPT_KEPT = 32 };
#define SWEPT_ELEMENTS 0x1p31 /* nq x nt x len, for knn */

#endif
