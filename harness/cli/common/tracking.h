/* What `compare` and `trend` both do. */
#ifndef HARNESS_CLI_COMMON_TRACKING_H
#define HARNESS_CLI_COMMON_TRACKING_H

#include <stdio.h>

#include "harness/tracking/history/environment.h"
#include "harness/tracking/history/history.h"
#include "harness/tracking/history/id_filter.h"

#define STORED_FILTER_HELP "A filter is a routine's name, a glob, or a case's id, as for `cvparity bench`.\n"

/* history_read, with a warning on standard error for each folder that was left out. */
cvp_status read_history_aloud(const char *folder, const stored_run *newest, history *h);

/* Replaces each whole id by the canonical ids that it stands for, unless it is stored just as it is written, or this
 * version cannot read it. */
void canonicalise_filters(text_pool *filters, const text_pool *stored_ids);

/* For a filter that selects nothing `of` what was read. It names a slip in the filter, if there is one. */
cvp_status idle_filter_failure(const char *filter, const char *of);

/* A line each, indented. */
void print_environment(FILE *stream, const environment_changes *changes);

/* Drops the troubles of cases that the filter does not accept. */
void keep_troubles(history *h, id_filter *chosen);

/* Each group with its run, card and changes, and its first cases. `only_news` leaves out what is_news does not hold
 * for. */
void print_troubles(FILE *stream, const history *h, bool only_news);

#endif
