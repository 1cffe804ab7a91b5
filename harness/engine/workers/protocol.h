/* What the supervisor and its worker say to each other. Both are the same program, so structs travel as bytes.
 *
 *   supervisor: worker_setup, then any number of case_request
 *   worker:     greeting, then for each request (STEP_STARTED, STEP_FINISHED) per variant, and CASE_FINISHED
 *
 * Requests for several jobs may be under way together, and their reports mingle. Any other is alone. */
#ifndef HARNESS_ENGINE_WORKERS_PROTOCOL_H
#define HARNESS_ENGINE_WORKERS_PROTOCOL_H

#include "harness/engine/calls/outcome.h"
#include "harness/engine/cases/case.h"

#define WORKER_COMMAND "--worker"
enum { WORKER_SOCKET = 3 };

typedef struct worker_setup {
    run_plan plan;
    bool measure_ceilings;
} worker_setup;

typedef struct backend_label {
    char name[NAME_SIZE], version[NAME_SIZE];
    bool on_device;
    bool on_cuda; /* and that is the greeting's device, so its ceilings and the modes apply */
} backend_label;

typedef struct greeting {
    cvp_status status;
    backend_label backends[MAX_BACKENDS];
    uint64_t suites;                    /* bit i: the first backend has a wanted variant of all_suites[i] */
    int32_t step_counts[64];            /* how many wanted variants of each it is given a case in */
    cvp_device_info device;             /* all zero if no backend uses one */
    double ceilings[CVP_CEILING_COUNT]; /* 0 if not measured */
} greeting;

enum { MAX_SHORTLISTED = 6 };

/* Narrows the plan for one case; all zero leaves it as it is. */
typedef struct shortlist {
    char variants[MAX_SHORTLISTED][NAME_SIZE];
    int32_t count;
    double sample_seconds;
    bool asks_only; /* see run_plan */
} shortlist;

void shortlist_add(shortlist *list, const char *variant);

/* Steps of a case, by their place in it. Later ones are never in a set. */
enum { STEP_SET_SIZE = 256 };
typedef struct step_set {
    bool holds[STEP_SET_SIZE];
} step_set;

static inline bool step_set_holds(const step_set *set, int32_t step) {
    return step < STEP_SET_SIZE && set->holds[step];
}

/* A thread finds its next request waiting. */
enum { MOST_JOBS = 32, REQUESTS_PER_JOB = 2, MOST_UNDER_WAY = MOST_JOBS * REQUESTS_PER_JOB };

typedef struct case_request {
    case_id id;
    shortlist only;
    double burst_seconds; /* above 0, each step is a burst: see burst.h */
    int32_t steps_done;   /* by an earlier worker */
    step_set spared;      /* these are reported as skipped */
    int32_t jobs;         /* above 1, one of so many threads serves it: see crew.h */
    int64_t ticket;       /* for its reports */
} case_request;

/* A step pauses while the reference is worked out, and then starts again. */
typedef enum report_kind { STEP_STARTED, STEP_PAUSED, STEP_FINISHED, CASE_FINISHED } report_kind;

typedef struct burst_tally {
    int64_t calls, mismatches;
    double seconds; /* for which repeats were running */
} burst_tally;

typedef struct report {
    report_kind kind;
    int64_t ticket;
    burst_tally burst;
    bool is_last;    /* the worker ends after this step, because it cannot be trusted with another */
    outcome outcome; /* last, since it ends in room for samples, which travels only as far as it is used */
} report;

typedef enum transfer { TRANSFER_DONE, TRANSFER_CLOSED, TRANSFER_TIMED_OUT, TRANSFER_INTERRUPTED } transfer;

transfer send_message(int32_t socket, const void *message, size_t size);

/* Waits for ever if `seconds` is infinite. */
transfer receive_message(int32_t socket, void *message, size_t size, double seconds);

/* Threads may send reports at once. */
transfer send_report(int32_t socket, const report *message);
transfer receive_report(int32_t socket, report *message, double seconds);

/* The worker process's main function. */
int32_t serve_cases(void);

#endif
