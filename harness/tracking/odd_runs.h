/* A run in which most series stand out to one side, as on a hot night, says nothing about any one of them. */
#ifndef HARNESS_TRACKING_ODD_RUNS_H
#define HARNESS_TRACKING_ODD_RUNS_H

#include "harness/tracking/spread.h"

/* Where such a run moved its times by one factor, they are divided by it, and otherwise left out. The result shares all
 * but the series and their points with `h`. */
history with_odd_runs_evened(const history *h, const spread *spreads);

#endif
