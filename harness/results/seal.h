/* What run.csv records of a finished command, so that a later loss or change shows. */
#ifndef HARNESS_RESULTS_SEAL_H
#define HARNESS_RESULTS_SEAL_H

#include "harness/results/stored_run.h"

/* Records the digests of the file's command: of its tables, as `written` has read them, and of its keys. */
void seal_command(run_file *file, const stored_run *written);

/* False for what release 1.0 wrote, and for runs made by hand. */
bool is_sealed(const stored_run *run, const char *command);

bool has_finished(const stored_run *run, const char *command);

/* Fails if a table, which must have been asked for, is missing, unreadable, changed, or not of this run. A main table
 * also answers for its command's keys. */
cvp_status table_integrity(const stored_run *run, table_id id);

#endif
