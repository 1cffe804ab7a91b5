/* Fits a matcher call into the memory that the card has left. */
#ifndef GPU_MATCH_BATCHES_H
#define GPU_MATCH_BATCHES_H

#include "gpu/match/plan.h"

/* Takes the queries in batches if need be, and turns to variants that need less unless `shape` was forced. A failure
 * for want of memory or support comes before any launch. */
cvp_status cvp_enqueue_fitted(cvp_gpu_context *context, const cvp_match_call *call, cvp_match_problem problem,
                              cvp_card card, const cvp_match_shape *shape);

#endif
