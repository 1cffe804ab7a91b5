/* How each card of a history stands, and all of them together. */
#ifndef HARNESS_TRACKING_FLEET_H
#define HARNESS_TRACKING_FLEET_H

#include "harness/tracking/history/history.h"

typedef struct card_summary {
    int32_t card;
    run_outcome outcome;
    bool is_slow;       /* beside the others of its model */
    short_text remarks; /* what is wrong or odd; may hold text from the runs */
} card_summary;

typedef struct fleet_summary {
    card_summary *cards; /* worst first */
    int32_t count;
    run_outcome outcome; /* of the worst card */
    short_text headline; /* such as "FAILED: 3 failing, on 1 of 8 cards"; no text from the runs */
} fleet_summary;

fleet_summary summarise_fleet(const history *h);
void fleet_summary_free(fleet_summary *fleet);

#endif
