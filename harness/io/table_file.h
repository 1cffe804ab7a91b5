/* Tuned rules as a dispatch table, and in words. */
#ifndef HARNESS_IO_TABLE_FILE_H
#define HARNESS_IO_TABLE_FILE_H

#include <stdio.h>

#include "harness/analysis/tune_rules.h"

/* In the format of core/dispatch_table.h. Returns the number of rules. */
int64_t put_table(FILE *stream, const tuning *tunings, int64_t count);

/* A line per region, without the limits that are only those of the sweep. */
void put_thresholds(FILE *stream, const tuning *t);

#endif
