#include "harness/routines/histogram/judge.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/base/types.h"
#include "harness/base/memory.h"
#include "harness/judges/values.h"

/* How often each value of the type occurs, from its lowest up; free it. */
static int64_t *tally(const cvp_mat *src, int64_t lowest, int64_t span) {
    int64_t *all = allocate(span, sizeof *all);
    const int64_t pieces = cvp_piece_count(src);
#pragma omp parallel if (pieces > CVP_PARALLEL_PIECES)
    {
        int64_t *own = allocate(span, sizeof *own);
#pragma omp for
        for (int64_t index = 0; index < pieces; index++) {
            double values[CVP_PIECE_VALUES];
            const int64_t count = read_piece(src, cvp_piece_at(src, index), values);
            for (int64_t i = 0; i < count; i++)
                own[(int64_t)values[i] - lowest]++;
        }
#pragma omp critical
        for (int64_t i = 0; i < span; i++)
            all[i] += own[i];
        free(own);
    }
    return all;
}

/* It goes from each bin to the values between its edges, where the backends go from a value to its bin. */
void judge_histogram(const cvp_hist_even_args *call, finding *f) {
    const cvp_traits *type = cvp_traits_of(call->src.type);
    const int64_t lowest = (int64_t)type->lowest, end = (int64_t)type->highest + 1;
    const int64_t bins = call->histogram.cols, range = call->upper - call->lower;
    int64_t *occurrences = tally(&call->src, lowest, end - lowest);
    for (int64_t bin = 0; bin < bins && !f->wrong; bin++) {
        const int64_t first = call->lower + cvp_ceil_div(bin * range, bins),
                      next = call->lower + cvp_ceil_div((bin + 1) * range, bins);
        const int64_t got = ((const int64_t *)call->histogram.data)[bin];
        int64_t wanted = 0;
        for (int64_t value = cvp_max(first, lowest); value < cvp_min(next, end); value++)
            wanted += occurrences[value - lowest];
        if (got != wanted)
            finding_object(f, fabs((double)got - (double)wanted), 0,
                           "histogram: bin %" PRId64 ", of the values from %" PRId64 " to below %" PRId64
                           ", is %" PRId64 ", and must be %" PRId64,
                           bin, first, next, got, wanted);
    }
    free(occurrences);
}
