/* Tuned rules as a dispatch table, and in words. */
#ifndef HARNESS_TUNING_TABLE_FILE_H
#define HARNESS_TUNING_TABLE_FILE_H

#include <stdio.h>

#include "harness/tuning/tune_rules.h"

/* In the format of core/dispatch/table.h. `costs` may be NULL. Returns the number of rules. */
int64_t put_table(FILE *stream, const tuning *tunings, int64_t count, const cvp_costs *costs);

/* The swept range, at which all rules end, then a line per region with its other limits. */
void put_thresholds(FILE *stream, const tuning *t);

/* The regions of an `outline`. */
void put_outline(FILE *stream, const tuning *t);

void put_regret_heading(FILE *stream);
void put_regret(FILE *stream, const char *label, regret_summary summary);

#endif
