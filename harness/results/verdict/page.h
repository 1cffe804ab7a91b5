/* verdict.txt: the verdict on a whole folder, as a page to file. */
#ifndef HARNESS_RESULTS_VERDICT_PAGE_H
#define HARNESS_RESULTS_VERDICT_PAGE_H

#include "harness/results/verdict/verdict.h"
#include "harness/results/waivers.h"

/* Free it. */
char *verdict_page(const stored_run *run, const run_verdict *v);

/* Writes it into the run's folder. */
cvp_status verdict_page_write(const stored_run *run, const run_verdict *v);

/* Reads the run, judges it, and does the same. */
cvp_status verdict_page_renew(const char *folder);

/* Fills the empty pool, and returns VERDICT_COUNT counts for each mode in it. Free both. */
int64_t *count_by_mode(const stored_table *checks, text_pool *modes);

/* Records in run.csv the waivers that fired, for the page to list. */
void record_fired_waivers(run_file *file, const waiver_list *list);

#endif
