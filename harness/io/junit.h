/* JUnit XML, a test per case and variant, with the real messages. */
#ifndef HARNESS_IO_JUNIT_H
#define HARNESS_IO_JUNIT_H

#include "harness/engine/case.h"
#include "harness/io/paths.h"
#include "harness/io/results.h"

typedef struct junit {
    const char *path;
    FILE *body; /* held back, because the totals come first */
    char *text;
    size_t size;
    int64_t tests, failures, errors, skipped;
} junit;

cvp_status junit_open(junit *j, const char *path);
void junit_add(junit *j, const result_row *row, const char *repro);

/* For a run that broke off. */
void junit_add_error(junit *j, const char *cause);

cvp_status junit_close(junit *j);

#endif
