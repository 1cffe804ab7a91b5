/* What a run covers besides its cases, and which cases a later run may lack without having lost anything. */
#ifndef HARNESS_TRACKING_HISTORY_COVERAGE_H
#define HARNESS_TRACKING_HISTORY_COVERAGE_H

#include <string.h>

#include "harness/results/stored_run.h"

static inline bool is_judged(verdict v) {
    return v == VERDICT_PASS || v == VERDICT_WAIVED || is_fault(v);
}

/* Such as "mode=graph", "profile=strict" and "variants=all". Free the pool. */
text_pool checked_settings(const stored_run *run);

/* As against a case's id, which starts with its routine. */
static inline bool is_setting(const char *id) {
    return id[strcspn(id, "/=")] == '=';
}

/* Fresh cases differ from run to run, drawn ones between releases, and fitted ones between backends. */
typedef struct turnover {
    double least_kept;  /* the share of a routine's number of cases that must remain; infinite if no case may go */
    text_pool routines; /* with their backends */
    struct routine_size {
        int64_t before, after;
    } * sizes;
} turnover;

turnover turnover_between(const run_file *before, const run_file *after, table_id table);

/* Tell it each case that either run judged, before asking. */
void turnover_count(turnover *t, const char *id, const char *backend, bool was_judged, bool is_judged_now);

/* For a case of which the later run has no row. */
bool turnover_excuses(const turnover *t, const char *id, const char *backend);

void turnover_free(turnover *t);

#endif
