/* Opens the table of a run that broke off, to add to it. */
#ifndef HARNESS_RESULTS_RESUME_REOPEN_H
#define HARNESS_RESULTS_RESUME_REOPEN_H

#include "harness/results/results.h"

/* False if another program has saved the table. */
bool result_table_can_resume(const char *folder, table_id id);

/* Like result_table_open, but keeps the whole rows that are there. A sweep loses those of its last case, which may lack
 * some, unless that has a fault. */
cvp_status result_table_resume(result_table *table, const char *folder, table_id id);

#endif
