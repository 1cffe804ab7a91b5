/* scripts/nightly measures slower cases again, into RUN/again. */
#ifndef HARNESS_REPORT_SECOND_LOOK_H
#define HARNESS_REPORT_SECOND_LOOK_H

#include "harness/tracking/comparison.h"

/* Turns `slower` into `unclear` where that second measurement exists and is not slower. */
void take_second_look(const comparison_request *request, comparison *first);

#endif
