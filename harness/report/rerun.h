/* The commands that repeat a stored run's rows. */
#ifndef HARNESS_REPORT_RERUN_H
#define HARNESS_REPORT_RERUN_H

#include <stdio.h>

#include "harness/io/stored_run.h"

/* How one of the folder's commands was called, as far as run.csv tells. */
typedef struct recorded_call {
    const char *command; /* "check" */
    const char *backends, *profile;
    char *words; /* of the command line: each ends with a zero byte, and an empty one follows the last */
} recorded_call;

recorded_call rerun_read(const run_file *facts, const char *command_name);
void rerun_free(recorded_call *call);

/* The value given for an option: empty for a flag at the end, and NULL if it was not given. */
const char *rerun_option(const recorded_call *call, const char *name);

/* A block with the shell command for the row. */
void put_rerun(FILE *out, const recorded_call *call, const stored_row *row);

/* The same, after the row's verdict, who gave it and its detail. */
void put_explained(FILE *out, const recorded_call *call, const stored_row *row);

/* Whether the row was run in a mode other than the default. */
bool has_own_mode(const stored_row *row);

#endif
