/* The change points of the series on a page's device. */
#ifndef HARNESS_REPORT_CHANGES_H
#define HARNESS_REPORT_CHANGES_H

#include "harness/report/page.h"

typedef struct change_range {
    const change_point *first;
    int64_t count;
} change_range;

/* These two need a page with a history. */
change_range changes_of(const page *p, int64_t series_index);
bool is_page_device(const page *p, const char *device);

/* How many of the device's series have an open change. */
int64_t open_slowdowns(const page *p);

#endif
