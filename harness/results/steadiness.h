/* How a failing case did when it was run again alone. */
#ifndef HARNESS_RESULTS_STEADINESS_H
#define HARNESS_RESULTS_STEADINESS_H

#include "harness/base/text.h"

/* All zero if it was not. */
typedef struct repeat_tally {
    int32_t made, failed;
} repeat_tally;

/* Whether the case is known to pass at times. */
static inline bool is_unsteady(repeat_tally again) {
    return again.failed < again.made;
}

/* "steady", "flaky" or "rare"; empty without repeats. */
const char *steadiness_name(repeat_tally again);

/* Such as "flaky: alone, it failed in 2 of 4 runs"; empty without repeats. */
short_text steadiness_text(repeat_tally again);

/* The same in brackets and after a space, to follow a finding. */
short_text steadiness_remark(repeat_tally again);

#endif
