/* How fast a case could be on the card at hand. */
#ifndef HARNESS_RESULTS_CEILING_H
#define HARNESS_RESULTS_CEILING_H

#include "harness/engine/cases/suite.h"

typedef struct time_floor {
    double ns;         /* NaN if the ceilings were not measured */
    const char *limit; /* "memory", or the name of an arithmetic ceiling */
} time_floor;

/* Of the ways to do the arithmetic, the one that the floor assumes. The work must have a unit. */
arithmetic faster_way(work needed, const double ceilings[CVP_CEILING_COUNT]);

time_floor floor_of(work needed, const double ceilings[CVP_CEILING_COUNT]);

const char *ceiling_name(cvp_ceiling ceiling);

#endif
