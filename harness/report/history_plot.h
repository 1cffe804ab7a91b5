/* A plot for each series of the page's device. */
#ifndef HARNESS_REPORT_HISTORY_PLOT_H
#define HARNESS_REPORT_HISTORY_PLOT_H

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

/* Before any of them is shown. */
void draw_history_plots(page *p);

/* Nothing if that series has no plot. */
void put_history_plot(page *p, const char *id, const char *backend, const char *variant);

#endif
