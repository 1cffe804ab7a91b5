/* SURF's lists, judged strictly against expected ones. Their rules are in docs/routines/surf.md. */
#ifndef HARNESS_ROUTINES_SURF_JUDGES_LISTS_H
#define HARNESS_ROUTINES_SURF_JUDGES_LISTS_H

#include <inttypes.h>

#include "cvparity/surf.h"
#include "harness/base/finding.h"
#include "harness/judges/lists.h"

/* Starts a message, from the name of a list and a row. */
#define AT_ROW "%s, row %" PRId64 ": "

typedef struct surf_list {
    const char *name;
    cvp_mat rows, count;
} surf_list;

/* The same count, the same bits in the used rows, and zeros in the rest. `expected` has at least the used rows. */
void judge_same_list(const surf_list *got, const surf_list *expected, finding *f);

/* One used row in a thousand, rounded up, may differ, by at most 0.001. Returns how many do. */
int64_t judge_same_descriptors(const surf_list *got, const cvp_mat *expected, finding *f);

/* No used row holds a NaN or an infinity. Asked first, so that a milder fault does not hide this one. */
void judge_finite(const surf_list *got, finding *f);

/* The count is not negative, and the rows after the used ones are zero. */
void judge_unused_rows(const surf_list *got, finding *f);

/* Euclidean; NaN if either has one. */
double descriptor_distance(const float *a, const float *b, int64_t length);

bool is_all_nan(const float *values, int64_t length);

#endif
