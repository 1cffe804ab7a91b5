/* What the parameter tables of all suites share. */
#ifndef HARNESS_ROUTINES_COMMON_PARAMS_H
#define HARNESS_ROUTINES_COMMON_PARAMS_H

#include "harness/engine/cases/case.h"

enum { HEADLINE_RECIPE = PARAM_HEADLINE | PARAM_RECIPE, SIDE_RECIPE = HEADLINE_RECIPE | PARAM_SIDE };

#endif
