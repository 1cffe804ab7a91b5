#ifndef HARNESS_ROUTINES_HISTOGRAM_JUDGE_H
#define HARNESS_ROUTINES_HISTOGRAM_JUDGE_H

#include "cvparity/histogram.h"
#include "harness/base/finding.h"

/* On host views, with the histogram as it came back. Every count is exact, in both profiles. */
void judge_histogram(const cvp_hist_even_args *call, finding *f);

#endif
