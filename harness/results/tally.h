/* Counts of verdicts, and results in words. */
#ifndef HARNESS_RESULTS_TALLY_H
#define HARNESS_RESULTS_TALLY_H

#include "harness/base/text.h"
#include "harness/engine/calls/outcome.h"

static inline int64_t count_faults(const int64_t verdicts[VERDICT_COUNT]) {
    return verdicts[VERDICT_FAIL] + verdicts[VERDICT_CRASH] + verdicts[VERDICT_TIMEOUT];
}

int64_t count_results(const int64_t verdicts[VERDICT_COUNT]);

/* "12 passed, 0 failed, 3 waived" */
short_text tally_text(const int64_t verdicts[VERDICT_COUNT]);

/* "worst error 0.0002 beyond the usual bound, recall 0.9985". */
short_text inexactness_text(inexactness seen);

#endif
