/* Small pieces of terminal output. */
#ifndef HARNESS_CLI_COMMON_DISPLAY_H
#define HARNESS_CLI_COMMON_DISPLAY_H

#include <stdio.h>

#include "core/base/base.h"
#include "harness/base/finding.h"

/* A line on standard error that rewrites itself; nothing if that is not a terminal. */
void progress_show(int64_t done, int64_t total, double elapsed_seconds, const char *current);
void progress_clear(void);

/* Like fprintf and a line end. Control characters become '?', since the texts come from files. */
void print_line(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The same with its control characters as '?', since a backend wrote part of it. */
finding printable(finding f);

/* Fails if standard output could not take everything. */
cvp_status flush_output(void);

#endif
