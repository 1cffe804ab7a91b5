/* A stored run in other tools' formats; see docs/formats.md. */
#ifndef HARNESS_REPORT_EXPORT_EXPORT_H
#define HARNESS_REPORT_EXPORT_EXPORT_H

#include <stdio.h>

#include "harness/results/results.h"
#include "harness/tracking/comparison.h"

typedef struct named_time {
    const char *name; /* "ID/backend=B", and "/variant=V" unless that is auto */
    const stored_row *row;
} named_time;

typedef struct exported_run {
    const stored_run *run;
    const char *shard; /* empty unless the run is only a part */
    /* Each name once, and none that has a fault in either table. */
    named_time *times;
    int64_t time_count;
    int64_t check_verdicts[VERDICT_COUNT], bench_verdicts[VERDICT_COUNT];
    const stored_run *baseline; /* NULL, or what `comparison` is against */
    comparison comparison;
    text_pool names;
} exported_run;

/* Points into the run. */
exported_run exported_run_of(const stored_run *run);
void exported_run_free(exported_run *e);

static inline const char *exported_fact(const exported_run *e, const char *key) {
    return run_file_value(&e->run->facts, key);
}

/* Of both tables together. */
static inline int64_t exported_count(const exported_run *e, verdict v) {
    return e->check_verdicts[v] + e->bench_verdicts[v];
}

static inline int64_t exported_faults(const exported_run *e) {
    return count_faults(e->check_verdicts) + count_faults(e->bench_verdicts);
}

void export_gbench(FILE *out, const exported_run *e);
void export_gha(FILE *out, const exported_run *e);
void export_prometheus(FILE *out, const exported_run *e);
void export_junit(FILE *out, const exported_run *e);
void export_markdown(FILE *out, const exported_run *e);

#endif
