/* The reference histogram: each thread counts how often each value occurs, and then adds those counts to their bins. */
#include <stdlib.h>
#include <string.h>

#include "core/base/pieces.h"
#include "core/base/types.h"
#include "core/contracts/histogram.h"

/* `occurrences` is indexed by a value's bits. */
static void count_piece(const cvp_mat *src, cvp_piece piece, int64_t *occurrences) {
    const void *values = cvp_piece_of(src, piece);
    for (int64_t i = 0; i < piece.pixels; i++)
        occurrences[src->type == CVP_U8 ? ((const uint8_t *)values)[i] : ((const uint16_t *)values)[i]]++;
}

static void add_to_bins(const cvp_hist_even_args *call, const int64_t *occurrences, int32_t patterns) {
    int64_t *bins = call->histogram.data;
    for (int32_t bits = 0; bits < patterns; bits++) {
        const int64_t value = call->src.type == CVP_S16 ? (int16_t)bits : bits;
        if (value >= call->lower && value < call->upper)
            bins[(value - call->lower) * call->histogram.cols / (call->upper - call->lower)] += occurrences[bits];
    }
}

cvp_status cvp_ref_hist_even(const cvp_hist_even_args *args) {
    cvp_hist_even_args call;
    CVP_TRY(cvp_validate_hist_even(args, CVP_HOST, &call));
    memset(call.histogram.data, 0, (size_t)cvp_row_bytes(&call.histogram));
    const int32_t patterns = 1 << 8 * cvp_type_size(call.src.type);
    const int64_t pieces = cvp_piece_count(&call.src);
    bool lacks_memory = false;
#pragma omp parallel reduction(|| : lacks_memory) if (pieces > CVP_PARALLEL_PIECES)
    {
        int64_t *occurrences = calloc((size_t)patterns, sizeof *occurrences);
        lacks_memory = !occurrences;
#pragma omp for
        for (int64_t i = 0; i < pieces; i++)
            if (occurrences)
                count_piece(&call.src, cvp_piece_at(&call.src, i), occurrences);
#pragma omp critical
        if (occurrences)
            add_to_bins(&call, occurrences, patterns);
        free(occurrences);
    }
    return lacks_memory ? cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for the counts") : cvp_ok();
}
