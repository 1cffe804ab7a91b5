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

/* Records in run.csv the waivers that fired, for the page to list. */
void record_fired_waivers(run_file *file, const waiver_list *list);

#endif
