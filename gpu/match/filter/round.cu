/* Makes the rows that the filter multiplies, and their terms. */
#include "gpu/match/filter/passes.h"
#include "gpu/match/filter/rounding.cuh"

namespace {

constexpr int32_t THREADS = 256, MOST_FRAME_THREADS = 512;

__global__ void __launch_bounds__(MOST_FRAME_THREADS)
    frame_train_rows(const __grid_constant__ cvp_match_job job, cvp_frame *frame, int32_t *left_over_count) {
    const auto element = [&job](int32_t probe, int32_t column) {
        const uint8_t *row = job.train.data + probed_row(probe, job.train_rows) * job.train.pitch;
        return job.train_rows > 0 ? reinterpret_cast<const float *>(row)[column] : 0.0f;
    };
    choose_frame(job.row_bytes / 4, element, frame->centre, &frame->scale);
    if (threadIdx.x == 0)
        *left_over_count = 0;
}

/* The queries come first in the count of rows, then the train rows, then the sample. */
template <bool Packs>
__global__ void __launch_bounds__(THREADS) round_rows(const __grid_constant__ cvp_match_job job,
                                                      const __grid_constant__ cvp_filter filter, cvp_packing packing) {
    int64_t row = int64_t(blockIdx.x) * (THREADS / ROW_LANES) + threadIdx.x / ROW_LANES;
    int32_t stride = 1;
    cvp_input_rows source = job.query;
    cvp_rounded_rows target = filter.query;
    uint8_t *packed = packing.query;
    if (row >= target.padded_rows) {
        row -= target.padded_rows;
        source = job.train;
        target = filter.train;
        packed = packing.train;
        if (row >= target.padded_rows) {
            row -= target.padded_rows;
            stride = filter.stride;
            target = filter.sample;
            packed = nullptr;
        }
    }
    const int32_t vectors = row < target.rows ? (job.row_bytes + 15) / 16 : 0;
    const uint8_t *from = source.data + cvp_sample_position(int32_t(row), stride) * source.pitch;
    const float4 *centre = reinterpret_cast<const float4 *>(filter.frame->centre);
    uint2 *to = reinterpret_cast<uint2 *>(target.data + row * filter.pitch);

    row_rounder rounder = {filter.frame->scale};
    const auto round_vector = [&](int32_t vector) {
        const float4 values = Packs ? gather_four(reinterpret_cast<const float *>(from), 4 * vector, job.row_bytes / 4)
                                    : __ldg(reinterpret_cast<const float4 *>(from) + vector);
        const float4 own_centre = __ldg(centre + vector);
        if (Packs && packed)
            reinterpret_cast<float4 *>(packed + row * packing.pitch)[vector] = values;
        return rounder.round_four(values, own_centre);
    };
#pragma unroll 4
    for (int32_t vector = threadIdx.x % ROW_LANES; vector < filter.pitch / 8; vector += ROW_LANES)
        to[vector] = vector < vectors ? round_vector(vector) : uint2{0, 0};
    const float squared_norm = lanes_sum<ROW_LANES>(rounder.finite && vectors > 0 ? rounder.squared_norm : INFINITY);
    if (threadIdx.x % ROW_LANES == 0)
        target.terms[row] = -0.5f * squared_norm;
}

} // namespace

void cvp_launch_rounding(cudaStream_t stream, const cvp_match_job *job, const cvp_filter *filter, cvp_packing packing) {
    const uint32_t columns = uint32_t(cvp_min(cvp_round_up(job->row_bytes / 4, WARP), MOST_FRAME_THREADS));
    frame_train_rows<<<1, columns, 0, stream>>>(*job, filter->frame, filter->left_over.count);
    /* Padded counts are whole blocks. */
    const int64_t rows = int64_t(filter->query.padded_rows) + filter->train.padded_rows + filter->sample.padded_rows;
    const auto kernel = packing.query || packing.train ? round_rows<true> : round_rows<false>;
    kernel<<<uint32_t(rows / (THREADS / ROW_LANES)), THREADS, 0, stream>>>(*job, *filter, packing);
}
