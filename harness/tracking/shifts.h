/* Whether the times of a whole routine, a family or the suite moved together, by too little to show in one case. */
#ifndef HARNESS_TRACKING_SHIFTS_H
#define HARNESS_TRACKING_SHIFTS_H

#include "harness/tracking/history/history.h"

typedef enum shift_scope { SHIFT_SUITE, SHIFT_FAMILY, SHIFT_ROUTINE, SHIFT_SCOPES } shift_scope;

typedef struct shift {
    shift_scope scope;
    const char *name, *backend; /* "the suite", "family match" or "routine knn" */
    double ratio;
    int64_t cases;
} shift;

typedef struct shift_member {
    const char *id, *backend;
    double value, deviation; /* the logarithm of its ratio, and the standard deviation of that */
    int64_t shift;           /* set to the place of the narrowest shift that it takes part in, or -1 */
} shift_member;

typedef struct shift_request {
    shift_member *members;
    int64_t count;
    double noise;           /* of one case in one run; a part of it is taken to be common to all */
    const history *history; /* or NULL; it can only widen that part */
    int32_t card, end_run;  /* whose runs tell it, up to before that one */
} shift_request;

typedef struct shift_list {
    shift *items; /* the widest scope first */
    int64_t count;
    text_pool names;
} shift_list;

shift_list find_shifts(shift_request request);

/* Such as "family match is 10% slower". */
short_text shift_text(const shift *s);

void shift_list_free(shift_list *list);

#endif
