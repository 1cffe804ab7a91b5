/* A row's command, on a page. */
#ifndef HARNESS_REPORT_RERUN_BLOCK_H
#define HARNESS_REPORT_RERUN_BLOCK_H

#include <stdio.h>

#include "harness/results/rerun.h"

/* A block with the shell command for the row. */
void put_rerun(FILE *out, const recorded_call *call, const stored_row *row);

/* The same for a row of which no more is known than this. */
void put_plain_rerun(FILE *out, const recorded_call *call, const char *id, const char *backend, const char *variant);

/* The block, after the row's verdict, who gave it and its detail. */
void put_explained(FILE *out, const recorded_call *call, const stored_row *row);

#endif
