/* The recipes for a filter's taps (docs/routines/filters.md). Stored results name them, so they never change. */
#ifndef HARNESS_ROUTINES_FILTER_TAPS_H
#define HARNESS_ROUTINES_FILTER_TAPS_H

#include "harness/engine/cases/problem.h"

extern const char *const tap_names[];

/* Adds an input, filled as the case's `taps` says. */
cvp_status add_taps(problem *p, const char *name, int64_t rows, int64_t cols);

#endif
