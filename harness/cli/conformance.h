/* The must-pass list, and the page that says whether a backend conforms. */
#ifndef HARNESS_CLI_CONFORMANCE_H
#define HARNESS_CLI_CONFORMANCE_H

#include "harness/cli/common/session.h"

typedef struct conformance {
    int64_t verdicts[CVP_MODE_COUNT][VERDICT_COUNT]; /* in the order of the session's modes */
    /* Per case, in the first mode: the backend's own choice of variant passed, or its fault was waived. */
    int64_t required_passed, required_waived;
    int64_t reached;               /* cases in which that choice has a verdict */
    int64_t excused;               /* drills of a stream, which a host backend lacks */
    const test_case *last_counted; /* a worker that dies between steps leaves a second row for auto */
    uint64_t list_digest;
} conformance;

/* Refuses options that would make a must-pass run prove less than it claims. */
cvp_status conformance_begin(conformance *c, session *s);

/* Removes an earlier run's page, so that it cannot pass for this one's. */
void conformance_withdraw(const session *s);

void conformance_add(conformance *c, const session *s, const result_row *row);

/* Writes verdict.txt, and with --must-pass prints it. `conforms` is true without that option. */
cvp_status conformance_report(const conformance *c, const session *s, bool *conforms);

#endif
