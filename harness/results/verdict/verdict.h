/* A run's one verdict, from its stored tables and run.csv. Exit codes, verdict.txt, the report and every export show
 * this, and decide nothing themselves. */
#ifndef HARNESS_RESULTS_VERDICT_VERDICT_H
#define HARNESS_RESULTS_VERDICT_VERDICT_H

#include "harness/base/text.h"
#include "harness/results/stored_run.h"

#define VERDICT_FILE "verdict.txt"
#define VERDICT_MARK "cvparity verdict"

/* Each outranks those before it. */
typedef enum run_outcome { RUN_PASSED, RUN_INCOMPLETE, RUN_NOT_CONFORMANT, RUN_FAILED, RUN_OUTCOMES } run_outcome;

/* In the order in which they are shown. wording.c gives each its outcome and its words. */
typedef enum reason_kind {
    REASON_FAULTS,
    REASON_PEER_FAULTS,
    REASON_ECC_ERRORS,
    REASON_AUDIT_FAULTS,
    REASON_AUDIT_MISSED,
    REASON_UNMET_CASES,
    REASON_NO_LIST,
    REASON_TOLERANCE,
    REASON_UNFINISHED,
    REASON_DAMAGED,
    REASON_SHARD,
    REASON_SKIPS,
    REASON_NOTHING_CHECKED,
    REASON_IDLE_ROUTINE,
    REASON_AUDIT_GAPS,
    REASON_UNTOLD_AUDIT,
    REASON_UNKNOWN_LIST,
    REASON_KINDS
} reason_kind;

typedef struct run_reason {
    int64_t count;    /* 0 if it does not apply */
    char detail[600]; /* may hold text from the run's files */
} run_reason;

/* What passed, of the backend under test. */
typedef struct run_coverage {
    int64_t routines, known_routines, cases, backends;
    bool is_strict, is_portable;
    bool on_gpu, on_host; /* by any command */
    bool has_waivers, has_some_variants, is_bare, is_shard;
    double tolerance; /* the largest --tolerance; 0 if none */
} run_coverage;

/* The cases of a must-pass list, by how the backend's own choice of variant did. */
typedef struct list_tally {
    bool is_asked_for;
    short_text name;
    int64_t required, passed, waived, lacking, unreached;
} list_tally;

typedef struct run_verdict {
    run_outcome outcome;
    run_reason reasons[REASON_KINDS];
    run_coverage scope;
    list_tally must_pass;
    bool covers[TABLE_COUNT];                   /* the main tables that were judged */
    int64_t counts[TABLE_COUNT][VERDICT_COUNT]; /* of rows, without the peers' */
    int64_t peer_counts[VERDICT_COUNT];
} run_verdict;

typedef struct verdict_request {
    /* NULL for the whole run. Otherwise only that command's part, which is all that its exit code answers for: a shard
     * can then pass. */
    const char *command;
    /* Canonical ids that the run's must-pass list must include, or NULL. */
    const text_pool *demanded;
    /* Otherwise a VERDICT_FILE that contradicts a pass withholds it. That file never gives one. */
    bool replaces_page;
} verdict_request;

/* The run must have been read with STORED_WHOLE. */
run_verdict judge_run(const stored_run *run, verdict_request request);

run_outcome reason_outcome(reason_kind kind);

/* How many things are wrong; above 0 exactly if the run failed or does not conform. */
int64_t verdict_faults(const run_verdict *v);

/* The backend under test in a main table; the others in it are peers. */
short_text subject_of(const stored_run *run, table_id id);

/* In wording.c. These hold no text from the run's files. */
const char *outcome_name(run_outcome which);               /* "not conformant" */
short_text scope_text(const run_coverage *scope);          /* "1 of 41 routines, 5 cases, portable, no GPU" */
short_text tolerance_text(const run_coverage *scope);      /* ", with a tolerance of 0.001", or nothing */
short_text table_tally(const run_verdict *v, table_id id); /* tally_text of all its rows */
short_text reason_summary(const run_verdict *v, reason_kind kind);

/* REASON_KINDS if the run passed. */
reason_kind gravest_reason(const run_verdict *v);

/* The summary and the detail; free it. */
char *reason_text(const run_verdict *v, reason_kind kind);

/* "PASSED: " and the scope, or the outcome and the gravest reason; free it. */
char *verdict_headline(const run_verdict *v);

/* A line for each lesser reason, then the headline without a line end. */
void put_verdict_lines(FILE *out, const run_verdict *v);

/* For the parts of judge_run. The detail may be empty. */
void add_reason(run_verdict *v, reason_kind kind, int64_t count, const char *detail);
void judge_must_pass(const stored_run *run, verdict_request request, run_verdict *v);

#endif
