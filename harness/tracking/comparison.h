/* Two runs, case by case. docs/tracking.md defines the verdicts. */
#ifndef HARNESS_TRACKING_COMPARISON_H
#define HARNESS_TRACKING_COMPARISON_H

#include "harness/tracking/history/environment.h"
#include "harness/tracking/history/history.h"
#include "harness/tracking/shifts.h"

#define DEFAULT_NOISE 0.03

/* Worst first. */
typedef enum compared_verdict {
    COMPARED_BROKEN,
    COMPARED_FAILING,
    COMPARED_SLOWER,
    COMPARED_MISSING,
    COMPARED_UNCLEAR,
    COMPARED_FASTER,
    COMPARED_FIXED,
    COMPARED_NEW,
    COMPARED_SAME,
    COMPARED_COUNT
} compared_verdict;

static inline const char *compared_name(compared_verdict v) {
    static const char *const names[] = {"broken", "failing", "slower", "missing", "unclear",
                                        "faster", "fixed",   "new",    "same"};
    return names[v];
}

static inline bool is_bad(compared_verdict v) {
    return v <= COMPARED_MISSING;
}

/* Texts are never NULL, and numbers that do not apply are NaN. */
typedef struct compared_case {
    const char *id, *backend;
    const char *variant; /* the new run's, if it has the case */
    const char *detail;  /* such as what broke, or the old run's other variant; often empty */
    compared_verdict verdict;
    double old_ns, new_ns;
    double ratio;     /* new / old, so above 1 is slower */
    double low, high; /* its interval, widened for the number of cases */
    double spread;    /* between runs, as a fraction */
} compared_case;

typedef struct comparison_request {
    const stored_run *old_run, *new_run; /* read with STORED_CHECKS | STORED_TIMES */
    const history *history;              /* or NULL */
    int32_t card;                        /* the new run's, in the history */
    double noise;                        /* the spread where no history tells it, as a fraction; 0 for the default */
    const char *const *filters;          /* routines, globs or ids; none means every case */
    int32_t filter_count;
} comparison_request;

typedef struct comparison {
    /* Every row of either bench.csv, and those cases of check.csv that are broken, failing, missing or fixed.
     * Worst verdict first, and within a verdict the largest change first. */
    compared_case *cases;
    int64_t count, counts[COMPARED_COUNT];
    int64_t timed;           /* cases with a ratio */
    int64_t from_history;    /* those of them whose spread the history told */
    int64_t checked;         /* cases that passed the old run's checks, and that the new run checked too */
    bool devices_differ;     /* tell the user: the ratios compare two GPU models */
    bool is_conclusive;      /* the new run is finished, and something was timed or checked in both */
    const char *idle_filter; /* the first that selects no case of either run, or NULL */
    shift_list shifts;       /* their cases are slower or faster */
    environment_changes environment;
    text_pool texts;
} comparison;

/* The result points into both runs. */
comparison compare_runs(const comparison_request *request);

static inline int64_t regression_count(const comparison *c) {
    return c->counts[COMPARED_BROKEN] + c->counts[COMPARED_SLOWER] + c->counts[COMPARED_MISSING];
}

/* The regressions, and the faults that both runs have. */
static inline int64_t bad_count(const comparison *c) {
    return regression_count(c) + c->counts[COMPARED_FAILING];
}

/* Fails if check.csv or bench.csv, where it was asked for, is not as its run wrote it. */
cvp_status compared_integrity(const stored_run *run);

void comparison_free(comparison *c);

#endif
