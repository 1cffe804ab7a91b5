/* JUnit XML, a test per case and variant, with the real messages. */
#ifndef HARNESS_RESULTS_JUNIT_H
#define HARNESS_RESULTS_JUNIT_H

#include "harness/base/paths.h"
#include "harness/engine/cases/case.h"
#include "harness/results/results.h"
#include "harness/results/stored_run.h"

typedef struct junit {
    const char *path, *shard;
    FILE *body; /* held back, because the totals come first */
    char *text;
    size_t size;
    int64_t tests, failures, errors, skipped;
} junit;

/* `shard` is empty unless the run is only a part. End with junit_write. */
void junit_begin(junit *j, const char *shard);
void junit_write(junit *j, FILE *stream);

/* The same for a file, which appears only when it is closed. */
cvp_status junit_open(junit *j, const char *path, const char *shard);
cvp_status junit_close(junit *j);

/* `group` comes before the class's name. A pass needs no `repro`. */
void junit_add_stored(junit *j, const char *group, const stored_row *row, const char *repro);
void junit_add(junit *j, const result_row *row, const char *repro);

/* For a run that broke off. */
void junit_add_error(junit *j, const char *cause);

#endif
