/* Shapes on which to try a dispatch table. */
#ifndef HARNESS_TUNING_UNSEEN_H
#define HARNESS_TUNING_UNSEEN_H

#include "harness/engine/workers/fit.h"

typedef struct unseen_request {
    uint32_t seed;
    int64_t count;            /* 0 for the usual number */
    uint64_t suites;          /* a bit for each of all_suites that has variants */
    const char *const *words; /* names of routines replace those; a "key=value" goes to all that have the key */
    int32_t word_count;
    const char *ranges;  /* NULL, or what domain_parse reads */
    supervisor *backend; /* NULL, or a worker whose backend must take the shapes */
} unseen_request;

/* A bit for each of all_suites of which the gpu backend has variants. */
uint64_t gpu_suites(void);

/* Draws different cases, none of them in the default sweep. Free `cases` whatever this returns. */
cvp_status draw_unseen(unseen_request request, case_list *drawn);

#endif
