/* The report as a whole: which runs get a page, and the files that hold them. */
#ifndef HARNESS_REPORT_SITE_H
#define HARNESS_REPORT_SITE_H

#include "harness/report/page.h"

/* Folders, of which only `source` is needed. */
typedef struct site_request {
    const char *source; /* a run or a history */
    const char *baseline, *history, *foreign;
    const char *commit_url; /* what a commit's hash follows in its address */
    double noise;           /* as in comparison_request */
} site_request;

typedef struct site {
    page *pages;
    int32_t count;
    bool is_of_history;
    history history;
    trend trend;
    short_text *slow_siblings;
} site;

/* The site must stay where it is. Free it whatever this returns. */
cvp_status site_read(const site_request *request, site *s);

/* In site_files.c. Replaces an earlier report in the folder, and nothing else, and only with a complete one. Otherwise
 * a failure to draw is left in the pages. */
cvp_status site_write(site *s, const char *folder);

void site_free(site *s);

#endif
