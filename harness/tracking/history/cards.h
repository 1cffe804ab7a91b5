/* Which runs are of one card. A card is known by its UUID, or else by its model, host and --device. A new card carries
 * on the record of one of its model that never runs again, so that a replaced or rented card has a past. */
#ifndef HARNESS_TRACKING_HISTORY_CARDS_H
#define HARNESS_TRACKING_HISTORY_CARDS_H

#include "harness/tracking/history/history.h"

/* Runs that start further apart are not of one night. */
#define NIGHT_SECONDS (12 * 3600.0)

/* Empty unless the run names exactly one. */
const char *uuid_of(const stored_run *run);

/* A shard of a fleet that broke off. Its card may never get that shard again, so the fleet answers for its faults. */
bool is_stray_shard(const stored_run *run);

/* Makes the history's cards, and returns that of each of the runs, which are oldest first. Free the numbers. */
int32_t *assign_cards(history *h, const stored_run *runs, int32_t count);

/* How many nights the history has gone on without the card. */
int32_t nights_missed(const history *h, const history_card *card);

#endif
