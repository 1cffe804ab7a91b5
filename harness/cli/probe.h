/* Judged times of single cases, for commands that decide what to measure as they go. */
#ifndef HARNESS_CLI_PROBE_H
#define HARNESS_CLI_PROBE_H

#include "harness/cli/common/options.h"
#include "harness/engine/workers/supervisor.h"

#define PROBE_OPTIONS                                                                                                  \
    (LOADING_OPTIONS | TAKES(OPTION_DEVICE) | TAKES(OPTION_PROFILE) | TAKES(OPTION_TOLERANCE) |                        \
     TAKES(OPTION_TIMEOUT) | TIMING_OPTIONS)

typedef struct probed {
    char variant[NAME_SIZE];
    verdict verdict;
    median ns; /* 0 unless it passed */
} probed;

typedef struct probe {
    supervisor supervisor;
    probed *results; /* of the latest case */
    int64_t count;
    int64_t declines;      /* of all cases, by the backend's own choice */
    int64_t faults, skips; /* of all cases; each was printed */
} probe;

/* Close the probe whatever this returns. */
cvp_status probe_open(probe *p, const options *o, double seconds);

/* With no variants named, all are timed briefly. */
cvp_status probe_case(probe *p, const test_case *c, const shortlist *only);

/* NULL if the latest case has no such row. */
const probed *probe_result(const probe *p, const char *variant);

/* The time of the backend's own choice on the latest case; 0 if it has none. */
double probe_dispatched_ns(const probe *p);

cvp_status probe_close(probe *p);

/* Whether a row is a variant that a table can name, rather than a rule for choosing one. */
bool is_choice(const char *variant);

#endif
