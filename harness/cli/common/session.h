/* What check, bench and sweep have in common: choose cases, run them in a worker, record, and report faults. */
#ifndef HARNESS_CLI_COMMON_SESSION_H
#define HARNESS_CLI_COMMON_SESSION_H

#include "harness/base/text.h"
#include "harness/cli/common/choose.h"
#include "harness/cli/common/declines.h"
#include "harness/cli/common/run_record.h"
#include "harness/engine/workers/fit.h"
#include "harness/engine/workers/supervisor.h"
#include "harness/results/results.h"
#include "harness/results/resume/kept_rows.h"
#include "harness/results/waivers.h"

typedef struct session {
    const options *options;
    const struct session_kind *kind;
    void *state; /* the command's own */
    selection wanted;
    fitting_list fittings;
    case_list cases;
    int32_t given;      /* see run_plan */
    int64_t cases_done; /* in the present mode */
    run_scope scope;
    int32_t modes[CVP_MODE_COUNT], mode_count, modes_done;
    waiver_list waivers;
    supervisor supervisor;
    run_record record;
    text_pool filters;
    result_table results, samples;
    kept_rows kept; /* of a check that is resumed */
    int64_t verdicts[VERDICT_COUNT], printed[VERDICT_COUNT];
    inexactness inexact[MAX_BACKENDS];
    bool has_passed[MAX_BACKENDS];
    declines declined;
    double started;       /* by monotonic_seconds */
    bool is_through;      /* every case has had its turn in every mode */
    cvp_status recording; /* the first failure to write a result */
} session;

typedef struct session_kind {
    const char *variants; /* the default for --variant */
    double seconds;       /* the default for --seconds; 0 if nothing is timed */
    bool keeps_samples;
    bool cuts_short;                   /* see run_plan */
    bool resumes;                      /* keeps an unfinished run's rows; `begin` then drops their cases */
    cvp_status (*arrange)(session *s); /* optional; once the cases are chosen, before anything is written */
    cvp_status (*begin)(session *s);   /* optional; before the first case */
    void (*observe)(session *s, const result_row *row); /* optional */
    cvp_status (*summarise)(session *s);                /* after the last case, if `begin` succeeded */
} session_kind;

exit_code run_session(const options *o, const session_kind *kind, void *state);

/* What the options ask of a worker. */
cvp_status session_plan(const options *o, const session_kind *kind, run_plan *plan);

cvp_status session_read_waivers(session *s);
void print_idle_waivers(const waiver_list *list);

/* Sets the selection and its cases of all shards, the shard, the modes and the waivers. */
cvp_status session_choose(session *s);

/* The routines that the filters name, among those whose bit is set, with spaces between them; free it. */
char *named_routines(const char *const *filters, int64_t count, uint64_t suites);

/* The card's name, or the processor's if no backend uses a card. */
short_text session_machine(const session *s);

#endif
