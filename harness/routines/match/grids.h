/* Which matcher cases are checked, timed and swept. */
#ifndef HARNESS_ROUTINES_MATCH_GRIDS_H
#define HARNESS_ROUTINES_MATCH_GRIDS_H

#include "harness/routines/match/suites.h"

/* Networks give f16 rows of these lengths, which may each have a kernel; the fills are where f16 goes wrong. */
#define LEARNED_DESCRIPTORS "type=f16/norm=l2/len=64,128,256,512/fill=unit,tiny,extremes,nonfinite"

void match_list_cases(const suite *self, grid_kind kind, grid *g);

/* The small cases of GRID_QUICK or GRID_FULL, in edges.c. */
void match_list_edges(matcher routine, grid_kind kind, grid *g);

/* GRID_SWEEP, in sweep_grid.c. */
void match_list_sweep(matcher routine, grid *g);

#endif
