/* The rows that a resumed check has already, and which of its cases they leave to run. */
#ifndef HARNESS_RESULTS_RESUME_KEPT_ROWS_H
#define HARNESS_RESULTS_RESUME_KEPT_ROWS_H

#include "harness/results/results.h"
#include "harness/results/stored_run.h"

/* All zero keeps nothing. */
typedef struct kept_rows {
    stored_run run;
    text_pool ids; /* of the run's cases, in their order */
    /* These are for one mode. */
    bool *is_whole; /* for each case: every variant has its row */
    int64_t whole_count;
    text_pool steps, faulty_steps; /* that the other cases have */
} kept_rows;

/* Free the rows whatever this returns. */
cvp_status kept_rows_read(kept_rows *k, const char *folder, const case_list *cases);

/* Turns to a mode, and hands over its rows, with a waived fault as it was found. `step_counts` says how many variants
 * each routine has. */
void kept_rows_recall(kept_rows *k, const case_list *cases, const char *mode, const int32_t *step_counts,
                      void (*take)(void *context, const stored_row *row, const test_case *c, const outcome *result),
                      void *context);

static inline bool kept_is_whole(const kept_rows *k, int64_t index) {
    return k->is_whole && k->is_whole[index];
}

/* A case that was cut short is run again as a whole. This says whether an outcome then adds nothing to its rows. */
bool kept_rows_cover(const kept_rows *k, const test_case *c, const outcome *result);

void kept_rows_free(kept_rows *k);

#endif
