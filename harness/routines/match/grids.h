/* Which matcher cases are checked, timed and swept. */
#ifndef HARNESS_ROUTINES_MATCH_GRIDS_H
#define HARNESS_ROUTINES_MATCH_GRIDS_H

#include "harness/routines/match/suites.h"

void match_list_cases(const suite *self, grid_kind kind, grid *g);

/* The small cases of GRID_QUICK or GRID_FULL, in edges.c. */
void match_list_edges(matcher routine, grid_kind kind, grid *g);

/* GRID_SWEEP, in sweep_grid.c. */
void match_list_sweep(matcher routine, grid *g);

#endif
