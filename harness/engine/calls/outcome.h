/* What a run is asked to do, and what comes of each backend and variant on a case. Workers send these as they are. */
#ifndef HARNESS_ENGINE_CALLS_OUTCOME_H
#define HARNESS_ENGINE_CALLS_OUTCOME_H

#include "harness/base/finding.h"
#include "harness/base/tunables.h"
#include "harness/engine/calls/timing.h"
#include "harness/engine/cases/problem.h"

enum { MAX_BACKENDS = 8, NAME_SIZE = 96, PATH_SIZE = 4096 };

typedef struct run_plan {
    char backends[MAX_BACKENDS][PATH_SIZE];
    char builds[MAX_BACKENDS][PATH_SIZE]; /* what is loaded in place of a C or CUDA file */
    int32_t backend_count;
    char variants[NAME_SIZE]; /* a glob over the first backend's variants; the others choose their own */
    char table[PATH_SIZE];    /* the first backend's dispatch table, if any */
    char evidence[PATH_SIZE]; /* a folder for the inputs and outputs of each step, if any */
    tunables tuned;           /* of the backends that are source files */
    int32_t device;
    int32_t mode;  /* see mode.h */
    int32_t given; /* the descriptor of the user's files, for a case that has them: see given.h */
    profile profile;
    double tolerance; /* see judges/tolerance.h */
    bool bare, warm_cache;
    bool cuts_short;        /* a variant far slower than the case's best so far gets one sample */
    bool asks_only;         /* whether the backend takes the case: a pass then says no more than that */
    bool outlives_failures; /* a plug-in's worker goes on after a wrong result, so later verdicts need confirming */
    double sample_seconds;  /* 0: judge only */
    double timeout_seconds; /* for each step of a case */
} run_plan;

typedef enum verdict {
    VERDICT_PASS,
    VERDICT_FAIL,
    VERDICT_CRASH,
    VERDICT_TIMEOUT,
    VERDICT_UNSUPPORTED,
    VERDICT_SKIPPED,
    VERDICT_WAIVED, /* a fault that a waiver covers; no worker reports it */
    VERDICT_COUNT
} verdict;

static inline const char *verdict_name(verdict v) {
    static const char *const names[] = {"pass", "fail", "crash", "timeout", "unsupported", "skipped", "waived"};
    return names[v];
}

static inline bool is_fault(verdict v) {
    return v == VERDICT_FAIL || v == VERDICT_CRASH || v == VERDICT_TIMEOUT;
}

typedef struct outcome {
    int32_t backend; /* its place in the plan */
    char variant[NAME_SIZE];
    verdict verdict;
    finding finding; /* its detail also gives the reason for any other verdict, or the agreement behind a pass */
    timing timing;   /* only for a pass */
} outcome;

#endif
