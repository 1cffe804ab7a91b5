/* Moves the rows to where f16 holds them well, and rounds them. Any frame gives right results; a good one gives few
 * hits. Medians of a few train rows choose it, so that outliers and rows that are not finite do not. */
#include <cuda_fp16.h>

#include "gpu/common/warp.cuh"
#include "gpu/match/filter/bound.cuh"

namespace {

constexpr int32_t PROBES = 15;
constexpr int32_t TYPICAL_EXPONENT = 3; /* of a typical row's largest element, once scaled */
constexpr int32_t THREADS = 256, ROW_LANES = 8;

/* The median of the values that are not NaN, or 0 if there are none. */
__device__ float median(const float (&values)[PROBES]) {
    int32_t present = 0;
#pragma unroll
    for (int32_t i = 0; i < PROBES; i++)
        present += !isnan(values[i]);
    float found = present > 0 ? -INFINITY : 0;
#pragma unroll
    for (int32_t i = 0; i < PROBES; i++) {
        int32_t below = 0;
#pragma unroll
        for (int32_t j = 0; j < PROBES; j++)
            below += values[j] < values[i];
        if (2 * below < present)
            found = fmaxf(found, values[i]);
    }
    return found;
}

/* One block, with a thread for each column. */
__global__ void __launch_bounds__(CVP_FILTER_LENGTH)
    choose_frame(const __grid_constant__ cvp_match_job job, cvp_frame *frame, int32_t *left_over_count) {
    __shared__ uint32_t reaches[PROBES];
    const int32_t column = threadIdx.x;
    if (column < PROBES)
        reaches[column] = 0;
    __syncthreads();

    float values[PROBES];
#pragma unroll
    for (int32_t i = 0; i < PROBES; i++) {
        /* Steps of the golden ratio fall in with no period of the data. */
        const int64_t row = int64_t(uint64_t(uint32_t(i + 1) * 0x9e3779b9u) * job.train_rows >> 32);
        const bool exists = column < job.row_bytes / 4 && job.train_rows > 0;
        const float value =
            exists ? reinterpret_cast<const float *>(job.train.data + row * job.train.pitch)[column] : 0;
        values[i] = isfinite(value) ? value : NAN;
    }
    const float centre = median(values);
    frame->centre[column] = centre;
#pragma unroll
    for (int32_t i = 0; i < PROBES; i++) {
        const uint32_t reach = ~warp_min(~__float_as_uint(isnan(values[i]) ? 0 : fabsf(values[i] - centre)));
        if (lane_id() == 0)
            atomicMax(&reaches[i], reach);
    }
    __syncthreads();

    if (column == 0) {
#pragma unroll
        for (int32_t i = 0; i < PROBES; i++)
            values[i] = reaches[i] ? __uint_as_float(reaches[i]) : NAN;
        const float reach = median(values);
        const int32_t exponent = reach > 0 ? TYPICAL_EXPONENT + 127 - int32_t(__float_as_uint(reach) >> 23) : 0;
        frame->scale = __uint_as_float((min(max(exponent, LOWEST_SCALE_EXPONENT), HIGHEST_SCALE_EXPONENT) + 127) << 23);
        *left_over_count = 0;
    }
}

/* Rounds a lane's share of a row. */
struct row_rounder {
    float scale;
    float squared_norm = 0;
    bool finite = true;

    /* The result is finite, even for NaN, and never subnormal. */
    __device__ uint32_t round_one(float value, float centre) {
        finite = finite && isfinite(value);
        const float moved = (value - centre) * scale;
        const __half rounded = __float2half_rn(
            fabsf(moved) >= SMALLEST_NORMAL_HALF ? fminf(fmaxf(moved, -LARGEST_HALF), LARGEST_HALF) : 0);
        squared_norm = fmaf(__half2float(rounded), __half2float(rounded), squared_norm);
        return __half_as_ushort(rounded);
    }

    __device__ uint2 round_four(float4 values, float4 centre) {
        const uint32_t x = round_one(values.x, centre.x), y = round_one(values.y, centre.y);
        const uint32_t z = round_one(values.z, centre.z), w = round_one(values.w, centre.w);
        return {x | y << 16, z | w << 16};
    }
};

/* Of a row that is aligned only to its elements. Those beyond it read as zero. */
__device__ float4 gather_four(const float *row, int32_t first, int32_t length) {
    const auto element = [=](int32_t i) { return first + i < length ? __ldg(row + first + i) : 0.0f; };
    return {element(0), element(1), element(2), element(3)};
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
    const uint32_t columns = uint32_t(cvp_round_up(job->row_bytes / 4, WARP));
    choose_frame<<<1, columns, 0, stream>>>(*job, filter->frame, filter->left_over.count);
    /* Padded counts are whole blocks. */
    const int64_t rows = int64_t(filter->query.padded_rows) + filter->train.padded_rows + filter->sample.padded_rows;
    const auto kernel = packing.query || packing.train ? round_rows<true> : round_rows<false>;
    kernel<<<uint32_t(rows / (THREADS / ROW_LANES)), THREADS, 0, stream>>>(*job, *filter, packing);
}
