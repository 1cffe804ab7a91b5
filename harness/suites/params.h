/* What the parameter tables of all suites share. */
#ifndef HARNESS_SUITES_PARAMS_H
#define HARNESS_SUITES_PARAMS_H

#include "harness/engine/case.h"

enum { HEADLINE_RECIPE = PARAM_HEADLINE | PARAM_RECIPE };

#endif
