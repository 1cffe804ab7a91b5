/* Follows the verdicts of a history's runs, one run after another, and leaves its troubles. */
#ifndef HARNESS_TRACKING_HISTORY_LEDGER_H
#define HARNESS_TRACKING_HISTORY_LEDGER_H

#include "harness/tracking/history/history.h"

/* A fault that came back stays flaky until its card has made this many runs without it. */
enum { QUIET_RUNS = 7 };

/* Starts zeroed, but for the history. */
typedef struct ledger {
    history *history;
    text_pool ids;
    struct id_marks *marks; /* for each id */
    int64_t stamp;          /* of the table at hand */
    text_pool keys;
    int64_t *latest;             /* for each key, its latest trouble */
    struct fault_spots *spots;   /* for each trouble */
    struct card_record *records; /* for each card */
} ledger;

/* The history's newest run, read with its tables. */
typedef struct ledger_entry {
    const stored_run *whole;
    const run_verdict *verdict;
    bool repeats_checks; /* check.csv was not read, as it equals that of the card's last run to have one */
    bool may_lose;       /* whether what it lacks is lost */
    bool is_broken;      /* only its faults count */
} ledger_entry;

void ledger_add(ledger *l, ledger_entry entry);

/* Gives each trouble its state, and frees the ledger. */
void ledger_close(ledger *l);

#endif
