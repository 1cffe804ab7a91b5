/* The commands that repeat a stored run's rows. */
#ifndef HARNESS_RESULTS_RERUN_H
#define HARNESS_RESULTS_RERUN_H

#include "harness/base/tunables.h"
#include "harness/results/stored_run.h"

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

/* Those of its --define; none if they cannot be read. */
void rerun_tunables(const recorded_call *call, tunables *tuned);

/* 0 if the command had no --tolerance. */
double recorded_tolerance(const run_file *facts, const char *command_name);

/* The shell command for the row; free it. */
char *rerun_line(const recorded_call *call, const stored_row *row);

#endif
