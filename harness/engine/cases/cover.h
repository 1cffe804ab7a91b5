/* The drawn cases of a level. They combine the values of a routine's parameters, at each class of size. */
#ifndef HARNESS_ENGINE_CASES_COVER_H
#define HARNESS_ENGINE_CASES_COVER_H

#include "harness/engine/cases/draw.h"
#include "harness/engine/cases/suite.h"

/* For GRID_QUICK, or the further ones of GRID_FULL. `within` may be NULL. Free `cases`; an id may occur twice. */
case_list cover_routine(const suite *routine, grid_kind kind, const domain *within);

#endif
