/* What is or was wrong with a case on a card. docs/tracking.md defines the states. */
#ifndef HARNESS_TRACKING_HISTORY_TROUBLE_H
#define HARNESS_TRACKING_HISTORY_TROUBLE_H

#include "harness/base/text.h"
#include "harness/results/verdict/verdict.h"
#include "harness/tracking/history/environment.h"

struct history;

/* Worst first. */
typedef enum trouble_state {
    TROUBLE_FAILING,
    TROUBLE_NOT_RERUN,
    TROUBLE_FLAKY,
    TROUBLE_LOST,
    TROUBLE_ACCEPTED,
    TROUBLE_FIXED,
    TROUBLE_RESTORED,
    TROUBLE_STATES
} trouble_state;

static inline const char *trouble_name(trouble_state state) {
    static const char *const names[] = {"failing", "not rerun", "flaky", "lost", "accepted", "fixed", "restored"};
    return names[state];
}

static inline bool is_standing(trouble_state state) {
    return state < TROUBLE_ACCEPTED;
}

/* Runs are places in history.runs, or -1. Texts are never NULL. */
typedef struct trouble {
    trouble_state state;
    int32_t card;
    table_id table;
    bool is_loss;    /* of coverage; otherwise it is a fault */
    bool is_general; /* the id is no case's, but such as "mode=graph" */
    bool is_live;    /* the card's newest run has the fault, without a waiver */
    const char *id, *backend;
    const char *variant, *mode, *profile, *detail; /* of the latest fault */
    const char *excuse;                            /* why it is accepted */
    int32_t before_run;                            /* the last to test it before `first_run` */
    int32_t first_run, last_run;                   /* with the fault; for a loss, both are where it began */
    int32_t end_run;                               /* in which it was well again */
    int32_t relapses;
    bool is_untried;    /* its check broke off before it was run again, so it may be flaky */
    repeat_tally again; /* in the latest run with the fault; the steadiest, if it failed in several ways */
} trouble;

#define FIRST_TESTED "the first run to test this"

/* Troubles that are in one state, and began and ended together. */
typedef struct trouble_group {
    const trouble *first;
    int64_t count;                   /* 0 after the last group */
    int32_t run;                     /* in which they began or, if they are over, ended */
    bool has_earlier_run;            /* otherwise say FIRST_TESTED */
    environment_changes environment; /* what changed then */
} trouble_group;

void sort_troubles(trouble *troubles, int64_t count);

/* The group after this one; after NULL, the first. */
trouble_group next_group(const struct history *h, const trouble_group *group);

/* Such as "3 cases failing since" or "1 case fixed in", for the run's name to follow. */
short_text group_summary(const trouble_group *group);

/* Such as "2 failing, 40 lost", of the card or with -1 of all; empty if none stands. */
short_text standing_tally(const struct history *h, int32_t card);

/* Whether it stands, or ended in its card's newest run. */
bool is_news(const struct history *h, const trouble_group *group);

/* Such as "check of gpu tiled, mode graph". */
short_text trouble_way(const trouble *t);

#endif
