/* The change points of the series on a page's card. */
#ifndef HARNESS_REPORT_CHANGES_H
#define HARNESS_REPORT_CHANGES_H

#include "harness/report/page.h"

typedef struct change_range {
    const change_point *first;
    int64_t count;
} change_range;

/* This needs a page with a history. */
change_range changes_of(const page *p, int64_t series_index);

/* How many of the card's series have an open change. */
int64_t open_slowdowns(const page *p);

#endif
