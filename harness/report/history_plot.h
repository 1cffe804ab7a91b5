/* A plot for each series of the page's device. */
#ifndef HARNESS_REPORT_HISTORY_PLOT_H
#define HARNESS_REPORT_HISTORY_PLOT_H

#include "harness/report/page.h"

/* Before any of them is shown. */
void draw_history_plots(page *p);

/* Nothing if that series has no plot. */
void put_history_plot(page *p, const char *id, const char *backend, const char *variant);

#endif
