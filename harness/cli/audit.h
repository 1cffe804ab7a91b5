/* What the two kinds of audit share. */
#ifndef HARNESS_CLI_AUDIT_H
#define HARNESS_CLI_AUDIT_H

#include <stdio.h>

#include "harness/cli/common/run_record.h"
#include "harness/cli/probe.h"
#include "harness/engine/cases/select.h"

/* The dispatch's time on a case beside another: the best variant's, or its own one step earlier. */
typedef struct audit_row {
    case_id id;
    char against[NAME_SIZE];
    double ns, against_ns, ratio;
} audit_row;

typedef struct step {
    case_id series;
    const char *axis;
    double position, ns;
} step;

typedef struct audit {
    const options *options;
    case_list cases;
    probe probe;
    step *steps;
    audit_row *rows;
    int64_t step_count, count, untimed;
    run_record record;
    char *path;
    FILE *stream; /* gets each row at once, so that an interrupted run leaves its rows */
    bool missed;
} audit;

typedef struct audit_kind {
    const char *name;  /* of its table, and of its keys in run.csv */
    const char *needs; /* for anything to be compared */
    cvp_status (*choose)(audit *a);
    cvp_status (*fit)(audit *a); /* optional; chooses once the backend can be asked */
    cvp_status (*measure)(audit *a, const test_case *c);
    void (*report)(audit *a);
} audit_kind;

extern const audit_kind shapes_audit, steps_audit;

void audit_add_row(audit *a, case_id id, double ns, const char *against, double against_ns);

/* Sorts the rows from `first` to before `end`, of which there is at least one, and prints the worst. */
void audit_print_worst(audit *a, int64_t first, int64_t end);

#endif
