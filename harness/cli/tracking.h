/* What `compare` and `trend` both do. */
#ifndef HARNESS_CLI_TRACKING_H
#define HARNESS_CLI_TRACKING_H

#include <stdio.h>

#include "harness/analysis/environment.h"
#include "harness/io/history.h"

/* history_read, with a warning on standard error for each folder that was left out. */
cvp_status read_history_aloud(const char *folder, history *h);

/* Like fprintf and a line end. Control characters become '?', since the texts come from files. */
void print_line(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A line each, indented. */
void print_environment(FILE *stream, const environment_changes *changes);

/* Fails if standard output could not take everything. */
cvp_status flush_output(void);

#endif
