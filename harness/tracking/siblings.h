/* The cards that are slower than the others of their model. */
#ifndef HARNESS_TRACKING_SIBLINGS_H
#define HARNESS_TRACKING_SIBLINGS_H

#include "harness/tracking/history/history.h"

/* For each card, such as "the suite is 12% slower than on the other cards of its model", or an empty text. Free them.
 */
short_text *compare_siblings(const history *h);

#endif
