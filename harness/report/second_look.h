/* scripts/nightly measures slower cases again, into RUN/again. */
#ifndef HARNESS_REPORT_SECOND_LOOK_H
#define HARNESS_REPORT_SECOND_LOOK_H

#include "harness/tracking/comparison.h"

/* Turns `slower` into `unclear` where that second measurement exists and is not slower. */
void take_second_look(const comparison_request *request, comparison *first);

/* How many cases nightly found slower than on most earlier nights, both times. 0 for any other run. */
int64_t confirmed_slowdowns(const stored_run *run);

#endif
