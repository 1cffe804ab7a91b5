/* What an implementation supports, as far as its answers to a few thousand small cases show it. */
#ifndef HARNESS_ENGINE_CASES_LEARN_H
#define HARNESS_ENGINE_CASES_LEARN_H

#include "harness/engine/cases/draw.h"

enum { SAMPLE_CASES = 24, MOST_DOMAINS = 6 };

typedef struct oracle {
    bool (*accepts)(void *context, const test_case *c);
    void *context;
} oracle;

/* A domain, and the accepted case around which it was found. */
typedef struct support {
    domain domain;
    test_case seed;
} support;

/* Cheap cases whose share of accepted ones stands for that of a level. Returns their number. */
int32_t draw_sample(const drawer *d, test_case sample[SAMPLE_CASES]);

/* Finds domains inside the drawer's. It starts from the cases that are known to be accepted, and if `searches` also
 * looks among the calls that users make most. A domain is learnt one axis at a time, so it may hold declined cases.
 * Returns the number found. */
int32_t learn_supports(const drawer *d, oracle who, case_list accepted, bool searches, support found[MOST_DOMAINS]);

#endif
