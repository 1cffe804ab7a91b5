/* A routine's cases at a level: those that its suite lists, the drills on them, and those that are drawn. */
#ifndef HARNESS_ENGINE_CASES_GRID_H
#define HARNESS_ENGINE_CASES_GRID_H

#include "harness/engine/cases/distinct.h"
#include "harness/engine/cases/domain.h"
#include "harness/engine/cases/suite.h"

/* Adds the cases of a pattern as grid_add takes it. It is an error if there are none. */
cvp_status grid_expand(const suite *routine, const char *pattern, distinct_cases *found);

/* Adds the written cases and their drills. If `within` is not NULL, they are moved into that domain. */
cvp_status grid_list(const suite *routine, grid_kind kind, const domain *within, distinct_cases *found);

/* Adds the drawn cases, which only `quick` and `full` have. */
void grid_draw(const suite *routine, grid_kind kind, const domain *within, distinct_cases *found);

#endif
