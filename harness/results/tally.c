#include "harness/results/tally.h"

#include <inttypes.h>
#include <math.h>

int64_t count_results(const int64_t verdicts[VERDICT_COUNT]) {
    int64_t total = 0;
    for (verdict v = 0; v < VERDICT_COUNT; v++)
        total += verdicts[v];
    return total;
}

short_text tally_text(const int64_t verdicts[VERDICT_COUNT]) {
    short_text tally = {""};
    append_text(tally.text, sizeof tally.text, "%" PRId64 " passed, %" PRId64 " failed", verdicts[VERDICT_PASS],
                count_faults(verdicts));
    for (verdict v = VERDICT_UNSUPPORTED; v < VERDICT_COUNT; v++)
        if (verdicts[v] > 0)
            append_text(tally.text, sizeof tally.text, ", %" PRId64 " %s", verdicts[v], verdict_name(v));
    return tally;
}

/* The recall is rounded down, so that 1 means all. */
short_text inexactness_text(inexactness seen) {
    static const double PLACES = 1e4;
    short_text shown = {""};
    append_text(shown.text, sizeof shown.text, "worst error %.2g beyond the usual bound", seen.worst);
    if (seen.wanted > 0)
        append_text(shown.text, sizeof shown.text, ", recall %.4f",
                    floor(PLACES * (double)seen.found / (double)seen.wanted) / PLACES);
    return shown;
}
