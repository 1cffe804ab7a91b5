/* SURF and its stages. Their parameters are described in docs/routines/surf.md. */
#ifndef HARNESS_SUITES_SURF_SUITES_H
#define HARNESS_SUITES_SURF_SUITES_H

#include "harness/engine/suite.h"

extern const suite surf_hessian_suite, surf_maxima_suite, surf_refine_suite, surf_orient_suite, surf_describe_suite;
extern const suite surf_suite, surf_match_suite;

/* In grids.c. */
void list_surf_cases(const suite *self, grid_kind kind, grid *g);

#endif
