#ifndef HARNESS_BASE_MEDIAN_H
#define HARNESS_BASE_MEDIAN_H

#include "core/base/base.h"

typedef struct median {
    double value;
    double low, high; /* a 95% interval that assumes no distribution; the full range for under 9 values */
} median;

/* None of the values may be NaN. */
void sort_ascending(double *values, int64_t count);

/* Needs at least one value, and leaves their order alone. */
median median_of(const double *values, int32_t count);

#endif
