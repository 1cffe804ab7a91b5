/* The metrics that the filter serves, and what differs between them. */
#ifndef GPU_MATCH_FILTER_KINDS_CUH
#define GPU_MATCH_FILTER_KINDS_CUH

#include "gpu/match/filter/bound.cuh"
#include "gpu/match/filter/passes.h"
#include "gpu/match/metrics.cuh"
#include "gpu/runtime/chain.cuh"

/* Calls `visit` with a value of the metric's type. */
template <typename Visitor>
auto with_filtered_metric(cvp_metric metric, Visitor visit) {
    if (metric == CVP_L2_F32)
        return visit(l2_f32{});
    return metric == CVP_L2_U8 ? visit(l2_u8{}) : visit(hamming{});
}

template <typename Metric>
__device__ query_bound bound_of(const cvp_filter &filter, int32_t query) {
    if constexpr (Metric::id == CVP_L2_F32)
        return {*filter.frame.scale, filter.query.terms[query], filter.pitch / 2};
    else
        return query_bound::of_integers(filter.query.terms[query]);
}

#endif
