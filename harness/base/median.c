#include "harness/base/median.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"

static int ascending(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void sort_ascending(double *values, int64_t count) {
    qsort(values, (size_t)count, sizeof(double), ascending);
}

median median_of(const double *values, int32_t count) {
    double *sorted = allocate(count, sizeof(double));
    memcpy(sorted, values, (size_t)count * sizeof(double));
    sort_ascending(sorted, count);

    /* The number of values below the true median is binomial(count, 1/2); this is its normal approximation. */
    const int64_t outside = cvp_max(0, (int64_t)floor((count - 1 - 1.96 * sqrt(count)) / 2));
    const median found = {(sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sorted[outside],
                          sorted[count - 1 - outside]};
    free(sorted);
    return found;
}
