/* What a matcher variant is expected to cost. The default dispatch takes the cheapest. */
#ifndef GPU_DISPATCH_MATCH_COST_H
#define GPU_DISPATCH_MATCH_COST_H

#include "gpu/dispatch/match_variants.h"

/* In microseconds of an H100 with that many multiprocessors; only the order matters. */
CVP_INTERNAL double cvp_match_cost(const cvp_match_shape *shape, cvp_match_problem problem, int32_t multiprocessors);

#endif
