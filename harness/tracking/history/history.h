/* A folder of runs, reduced to each run's facts and verdict, each series' times, and what went wrong on each card. */
#ifndef HARNESS_TRACKING_HISTORY_HISTORY_H
#define HARNESS_TRACKING_HISTORY_HISTORY_H

#include "harness/results/verdict/verdict.h"
#include "harness/tracking/history/trouble.h"

/* Starts the name of the run that stands for a card which a command could not open. Later runs do not make up for it.
 */
#define UNUSABLE_PREFIX "unusable-"

typedef struct history_point {
    int32_t run; /* its place in history.runs */
    double ns;
} history_point;

typedef struct history_series {
    int32_t card;
    const char *id, *backend, *variant;
    history_point *points; /* oldest first; only the runs that have a time for it, so at least one */
    int32_t count;
} history_series;

/* A card, with those that it replaced; see cards.h. */
typedef struct history_card {
    const char *name, *model;
    int32_t run_count;     /* without the broken ones, so that those make nothing older */
    int32_t last_run;      /* -1 if it has none */
    const char *later_run; /* the name of one that came after that and cannot be used, or NULL */
} history_card;

typedef struct run_standing {
    int32_t card, night;
    int32_t place, previous; /* among the card's whole runs; and the one before it in history.runs, or -1 */
    bool is_broken;          /* it is unfinished or lost rows, and is there only for its faults */
    run_outcome outcome;
    const char *reason; /* the gravest; empty for a pass */
} run_standing;

typedef struct left_out_run {
    char *name, *reason;
} left_out_run;

typedef struct history {
    stored_run *runs;        /* the finished and the failed ones, oldest first, without their tables */
    run_standing *standings; /* of each */
    int32_t run_count, night_count;
    history_card *cards;
    int32_t card_count;
    int32_t own_card;       /* of history_read's `newest`, or -1 */
    history_series *series; /* in the order of their first appearance */
    int64_t series_count;
    trouble *troubles; /* worst first, and those of a trouble_group together */
    int64_t trouble_count;
    text_pool judged_ids;   /* all that a check or a bench had */
    left_out_run *left_out; /* folders that are unfinished, unreadable or no runs, by name; tell the user */
    int32_t left_out_count;
    cvp_status accepting; /* of ACCEPTED_FILE; the history is whole even if that is faulty */
    text_pool texts;
} history;

/* Fails only if the folder cannot be listed, is itself a run, or has a faulty ACCEPTED_FILE, so there may be no runs.
 * Other plain files, and names that start with a dot, are ignored. Free the history whatever this returns.
 *
 * With `newest`, which may lie anywhere, the history ends with that run, and only its card's verdicts are followed. */
cvp_status history_read(const char *folder, const stored_run *newest, history *h);

/* Appends a run of a card, and takes it over. Runs must come oldest first, and `runs` and `standings` have room. */
run_standing *history_append(history *h, stored_run run, int32_t card);

/* Likewise. It shares the place of the whole run before it. */
run_standing *history_append_broken(history *h, stored_run run, int32_t card);

/* Whether the card is to be shown. */
static inline bool has_runs(const history_card *card) {
    return card->last_run >= 0 || card->later_run;
}

void history_free(history *h);

#endif
