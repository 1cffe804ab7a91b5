/* The recipes for a blend's weights (docs/routines/arithmetic.md). Stored results name them, so they never change. */
#ifndef HARNESS_ROUTINES_ARITHMETIC_WEIGHTS_H
#define HARNESS_ROUTINES_ARITHMETIC_WEIGHTS_H

#include "harness/engine/cases/problem.h"

extern const char *const weight_names[];

/* Adds "src_weight" and "other_weight", filled as the case's `weights` says. */
cvp_status add_weights(problem *p);

#endif
