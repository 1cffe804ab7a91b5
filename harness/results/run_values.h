/* The values of a run.csv that a spreadsheet rewrites: dates, numbers, versions and yes or no. */
#ifndef HARNESS_RESULTS_RUN_VALUES_H
#define HARNESS_RESULTS_RUN_VALUES_H

#include "harness/base/text.h"
#include "harness/formats/csv.h"

/* Seconds since 1970 of a time in ISO 8601, which is UTC unless it has a zone. NaN for anything else. */
double iso_seconds(const char *text);

/* The value as cvparity would have written it, or an empty text if the cell can stay. Fails if the value is lost. */
cvp_status restore_run_value(const csv_table *table, const char *key, const char *cell, short_text *value);

#endif
