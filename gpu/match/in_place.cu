/* For very few pairs, or a card with no room for packed train rows: a warp takes one pair at a time, and reads both
 * rows where the caller has them, in any type and from any image. Neighbouring warps share a train row. */
#include "gpu/common/instructions.cuh"
#include "gpu/common/warp.cuh"
#include "gpu/match/launch.h"
#include "gpu/match/metrics.cuh"
#include "gpu/match/output.cuh"

namespace {

constexpr int32_t WARPS = 8;
constexpr int64_t MOST_BLOCKS = 1 << 16;

/* As packing would leave it. */
template <typename Element>
__device__ uint32_t element_at(const uint8_t *row, int32_t index, cvp_packing form) {
    if (form.widens)
        return __float_as_uint(cvp::half_to_float(reinterpret_cast<const uint16_t *>(row)[index]));
    return Element(reinterpret_cast<const Element *>(row)[index] ^ form.sign_bits);
}

template <typename Metric>
__global__ void __launch_bounds__(WARPS *WARP)
    score_in_place(const __grid_constant__ cvp_match_job job, cvp_packing form, int32_t first_query, int32_t queries,
                   void *scores) {
    using Element = typename Metric::Element;
    using Score = typename Metric::Score;
    const int32_t length = job.row_bytes / int32_t(sizeof(Element));
    const int64_t pairs = int64_t(queries) * job.train_rows, stride = int64_t(gridDim.x) * WARPS;
    for (int64_t pair = int64_t(blockIdx.x) * WARPS + threadIdx.x / WARP; pair < pairs; pair += stride) {
        const int32_t number = int32_t(pair % queries), position = int32_t(pair / queries);
        const int32_t query = first_query + number;
        const uint8_t *query_row = job.query.data + query * job.query.pitch, *train = train_row(job.images, position);
        typename Metric::Sum sum = 0;
        for (int32_t i = lane_id(); i < length; i += WARP)
            sum = Metric::add(sum, element_at<Element>(query_row, i, form), element_at<Element>(train, i, form));
        sum = lanes_sum(sum);
        if (lane_id() != 0)
            continue;
        const Score score = mask_column(job.images, position).allows(query) ? Metric::score(sum) : NO_SCORE<Score>;
        if (job.ranks)
            static_cast<Score *>(scores)[int64_t(number) * job.train_rows + position] = score;
        else
            write_distance<Metric>(job, query, position, score);
    }
}

} // namespace

void cvp_launch_in_place(cudaStream_t stream, const cvp_match_job *job, cvp_packing form, int32_t first_query,
                         int32_t queries, void *scores) {
    const auto kernel = with_metric(job->metric, [](auto metric) { return &score_in_place<decltype(metric)>; });
    const int64_t blocks = cvp_min(cvp_ceil_div(int64_t(queries) * job->train_rows, WARPS), MOST_BLOCKS);
    if (blocks > 0)
        kernel<<<uint32_t(blocks), WARPS * WARP, 0, stream>>>(*job, form, first_query, queries, scores);
}
