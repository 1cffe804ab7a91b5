/* One variant on one batch of queries: lays out the scratch memory, and enqueues the kernels. */
#ifndef GPU_MATCH_PLAN_H
#define GPU_MATCH_PLAN_H

#include "core/contracts/match.h"
#include "gpu/match/variants.h"
#include "gpu/runtime/context.h"

/* The call has queries, and `problem` describes it but for their number. A failure comes before any launch. */
cvp_status cvp_enqueue_batch(cvp_gpu_context *context, const cvp_match_call *call, cvp_match_problem problem,
                             const cvp_match_shape *shape);

#endif
