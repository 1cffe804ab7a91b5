/* Data that mislead or flood a matcher which first filters by products in f16. Like all fills, they never change. */
#ifndef HARNESS_ROUTINES_MATCH_FILTER_FILLS_H
#define HARNESS_ROUTINES_MATCH_FILTER_FILLS_H

#include "harness/routines/match/row_source.h"

/* For FILL_COPIES to FILL_REVERSED. */
row_maker *filter_row_maker(match_fill fill);

#endif
