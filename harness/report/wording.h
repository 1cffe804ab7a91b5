/* Numbers and names as a page shows them. */
#ifndef HARNESS_REPORT_WORDING_H
#define HARNESS_REPORT_WORDING_H

#include "harness/base/text.h"

short_text count_text(int64_t count);                       /* 81,868 */
short_text counted_text(int64_t count, const char *noun);   /* 1 case, 2 cases */
short_text time_text(double ns);                            /* 12.3 µs */
short_text factor_text(double ratio);                       /* 1.25×, 31× */
short_text percent_text(double share);                      /* 25% */
short_text change_text(double ratio);                       /* +25% */
short_text date_text(const char *iso_8601, bool with_hour); /* 2026-03-01 02:00 UTC */

/* The backend, and the variant unless that is `auto`. */
short_text runner_text(const char *backend, const char *variant);

#endif
