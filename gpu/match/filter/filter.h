/* Exact f32 L2 matching in which the matrix units only filter. The proof is in docs/kernels/tensor-bound.md.
 */
#ifndef GPU_MATCH_FILTER_FILTER_H
#define GPU_MATCH_FILTER_FILTER_H

#include "core/contracts/match.h"
#include "gpu/dispatch/match_variants.h"
#include "gpu/runtime/context.h"

/* Takes its scratch and enqueues the whole call. Needs sm_80, f32 L2, rows of at most 512 elements, and a call that
 * ranks and keeps at most 32 neighbours. */
CVP_INTERNAL cvp_status cvp_enqueue_filtered(cvp_gpu_context *context, const cvp_match_call *call,
                                             const cvp_match_shape *shape);

#endif
