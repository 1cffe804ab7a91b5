/* Seeded neighbours of a case. Each is accepted by the suite's `refuse`, and takes at most about four times the work.
 */
#ifndef HARNESS_ENGINE_VARY_H
#define HARNESS_ENGINE_VARY_H

#include "harness/engine/case.h"

typedef enum variation {
    VARY_DATA,     /* the seed alone */
    VARY_SETTINGS, /* what the routine is told, as opposed to how its data are made */
    VARY_LARGER,
    VARY_SMALLER,
    VARY_ANYTHING /* sizes, settings, recipes and the layout */
} variation;

/* The seed always changes. If the suite allows no change of that kind, nothing else does. */
test_case case_vary_by(const test_case *c, variation kind, uint64_t key);

/* By VARY_ANYTHING. */
test_case case_vary(const test_case *c, uint64_t key);

/* The suite's estimate as one number, bytes and operations together. */
double case_work(const test_case *c);

#endif
