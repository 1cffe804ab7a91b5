/* A stored run in other tools' formats; see docs/formats.md. */
#ifndef HARNESS_REPORT_EXPORT_EXPORT_H
#define HARNESS_REPORT_EXPORT_EXPORT_H

#include <stdio.h>

#include "harness/base/quote.h"
#include "harness/results/results.h"
#include "harness/results/verdict/verdict.h"
#include "harness/tracking/comparison.h"
#include "harness/tracking/fleet.h"

typedef struct named_time {
    const char *name; /* "ID/backend=B", and "/variant=V" unless that is auto */
    const stored_row *row;
} named_time;

typedef struct exported_run {
    const stored_run *run;
    const char *shard; /* empty unless the run is only a part */
    /* Each name once, and none that has a fault in any table. */
    named_time *times;
    int64_t time_count;
    run_verdict verdict;
    bool is_whole;              /* finished, and as it was written */
    const stored_run *baseline; /* NULL, or what `comparison` is against */
    comparison comparison;
    const history *history; /* NULL, or one that ends with the run */
    text_pool names;
} exported_run;

/* Points into the run, which must have been read with STORED_WHOLE. */
exported_run exported_run_of(const stored_run *run);
void exported_run_free(exported_run *e);

static inline const char *exported_fact(const exported_run *e, const char *key) {
    return run_file_value(&e->run->facts, key);
}

/* By which a later export knows a file as its own. */
#define JUNIT_MARK "<testsuite name=\"cvparity"

/* The tables that the verdict covers, with the passes grouped. */
void put_junit(FILE *out, const stored_run *run, const run_verdict *v);

void export_gbench(FILE *out, const exported_run *e);
void export_gha(FILE *out, const exported_run *e);
void export_prometheus(FILE *out, const exported_run *e);
void export_junit(FILE *out, const exported_run *e);
void export_junit_all(FILE *out, const exported_run *e);
void export_markdown(FILE *out, const exported_run *e);

/* In markdown_history.c. A group has a run, a card, a driver, and some changes and cases. */
enum { GITHUB_LIMIT = 65536, MOST_GROUP_CHANGES = 2, MOST_GROUP_CASES = 3 };
enum { MOST_GROUP_BYTES = (3 + 2 * MOST_GROUP_CHANGES + MOST_GROUP_CASES) * MOST_MARKDOWN_SPAN + 200 };
void put_markdown_troubles(FILE *out, const history *h, int32_t most_groups);
void export_history_markdown(FILE *out, const history *h);

#endif
