/* Facts about this build and host, for run.csv and `info`. */
#ifndef HARNESS_RESULTS_MACHINE_H
#define HARNESS_RESULTS_MACHINE_H

#include "harness/base/text.h"

const char *build_commit(void);
short_text processor_name(void);

#define ISO_8601 "%Y-%m-%dT%H:%M:%SZ"

/* Now, in UTC, by a strftime format. */
short_text utc_now(const char *format);

#endif
