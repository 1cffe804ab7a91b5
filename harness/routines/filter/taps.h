/* The recipes for a filter's taps (docs/routines/filters.md). Stored results name them, so they never change. */
#ifndef HARNESS_ROUTINES_FILTER_TAPS_H
#define HARNESS_ROUTINES_FILTER_TAPS_H

#include "harness/engine/cases/problem.h"

extern const char *const tap_names[];

/* These add "kernel", or "kernel_x" and "kernel_y", filled as the case's `taps` says. */
cvp_status add_dense_taps(problem *p, int32_t width, int32_t height);
cvp_status add_separable_taps(problem *p, int32_t width, int32_t height);

#endif
