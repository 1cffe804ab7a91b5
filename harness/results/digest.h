/* Digests of values rather than of bytes, so that they hold after a spreadsheet has saved or sorted a file. They show
 * accidents, not forgery. Stored runs depend on them, so they never change. */
#ifndef HARNESS_RESULTS_DIGEST_H
#define HARNESS_RESULTS_DIGEST_H

#include "harness/formats/csv.h"
#include "harness/results/run_file.h"

/* Of the first `rows`. */
uint64_t table_digest(const csv_table *table, int64_t rows);

/* Of those of a command's keys that a verdict rests on. */
uint64_t facts_digest(const run_file *facts, const char *command);

/* It starts with DIGEST_PREFIX, so that no spreadsheet takes it for a number. */
#define DIGEST_PREFIX "x"
short_text digest_text(uint64_t digest);

#endif
