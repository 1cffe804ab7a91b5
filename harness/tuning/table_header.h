/* A dispatch table as a C header that needs nothing else; docs/tuning.md describes it. */
#ifndef HARNESS_TUNING_TABLE_HEADER_H
#define HARNESS_TUNING_TABLE_HEADER_H

#include <stdio.h>

#include "harness/base/tunables.h"
#include "harness/tuning/tune_set.h"

#define TABLE_HEADER_MARK "Written by `cvparity tune`"

/* A function for each routine of the sets, from the text of their table. `tuned` are those of the sweep, if any. */
cvp_status put_table_header(FILE *stream, const char *table_text, const tune_sets *sets, const tunables *tuned);

#endif
