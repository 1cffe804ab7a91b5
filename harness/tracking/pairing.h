/* The rows that two runs have for each case and backend, and what their verdicts say. */
#ifndef HARNESS_TRACKING_PAIRING_H
#define HARNESS_TRACKING_PAIRING_H

#include "harness/results/stored_run.h"

typedef struct row_list {
    const stored_row **rows;
    int32_t count;
} row_list;

typedef struct paired_case {
    const char *id, *backend;
    row_list old_times, new_times, old_checks, new_checks;
} paired_case;

typedef struct pairing {
    paired_case *cases;
    int64_t count;
} pairing;

pairing pair_runs(const stored_run *old_run, const stored_run *new_run);

/* The place in `old_times` of the partner of a row of `new_times`, or -1. Lone rows are partners whatever their
 * variants; otherwise the nth row of a variant goes with the nth. */
int32_t time_partner(const paired_case *c, int32_t new_index);

/* Whether a row of `new_times` lost a pass. `partner` may be NULL. */
bool is_broken_time(const paired_case *c, const stored_row *row, const stored_row *partner);

/* The first row of `new_checks` that lost a pass, or NULL. */
const stored_row *broken_check(const paired_case *c);

/* The first row with a fault that no waiver covers, or NULL. */
const stored_row *first_fault(row_list list);

/* Whether the old run had a fault, and each row that had one now passes. */
bool is_mended(const paired_case *c);

bool has_pass(row_list list);

/* A waived fault is still one. */
bool has_fault(row_list list);

void pairing_free(pairing *p);

#endif
