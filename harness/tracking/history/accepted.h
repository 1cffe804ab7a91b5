/* The troubles that a history's owner has accepted. */
#ifndef HARNESS_TRACKING_HISTORY_ACCEPTED_H
#define HARNESS_TRACKING_HISTORY_ACCEPTED_H

#include "harness/tracking/history/history.h"

#define ACCEPTED_FILE "accepted.csv"

/* Changes the state of those that the folder's file covers, if it has one. */
cvp_status apply_accepted(const char *folder, history *h);

#endif
