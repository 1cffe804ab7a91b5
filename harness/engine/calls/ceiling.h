/* How fast a case could be on the card at hand. */
#ifndef HARNESS_ENGINE_CALLS_CEILING_H
#define HARNESS_ENGINE_CALLS_CEILING_H

#include "harness/engine/cases/suite.h"

typedef struct time_floor {
    double ns;         /* NaN if the ceilings were not measured */
    const char *limit; /* "memory", or the name of an arithmetic ceiling */
} time_floor;

/* Of the ways to do the arithmetic, the one that the floor assumes. The work must have a unit. */
arithmetic faster_way(work needed, const double ceilings[CVP_CEILING_COUNT]);

time_floor floor_of(work needed, const double ceilings[CVP_CEILING_COUNT]);

struct outcome;

/* Turns a pass into a failure if its time is under half the floor of its certain bytes. Those that need not leave a
 * cache of `cache_bytes` are left out: those written, and those read if the cache is warm. */
void hold_to_floor(work needed, const double ceilings[CVP_CEILING_COUNT], double cache_bytes, bool is_warm,
                   struct outcome *result);

const char *ceiling_name(cvp_ceiling ceiling);

#endif
