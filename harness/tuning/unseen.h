/* Shapes on which to try a dispatch table. */
#ifndef HARNESS_TUNING_UNSEEN_H
#define HARNESS_TUNING_UNSEEN_H

#include "harness/engine/workers/fit.h"

typedef struct unseen_request {
    uint32_t seed;
    int64_t count;
    uint64_t suites;          /* a bit for each of all_suites; 0 for those that have `draw_shape` */
    const char *const *words; /* a routine's name narrows those; a "key=value" goes to all that have the key */
    int32_t word_count;
    const char *ranges;  /* NULL, or what domain_parse reads */
    supervisor *backend; /* NULL, or a worker whose backend must take the shapes */
} unseen_request;

/* Draws different cases, none of them in the default sweep. Free `cases` whatever this returns. */
cvp_status draw_unseen(unseen_request request, case_list *drawn);

#endif
