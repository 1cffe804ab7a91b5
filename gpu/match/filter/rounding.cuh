/* Moves rows to where f16 holds them well, and rounds them. Any frame gives right results; a good one gives few hits.
 * Medians of a few rows choose it, so that outliers and rows that are not finite do not. */
#ifndef GPU_MATCH_FILTER_ROUNDING_CUH
#define GPU_MATCH_FILTER_ROUNDING_CUH

#include <cuda_fp16.h>

#include "gpu/common/warp.cuh"
#include "gpu/match/filter/bound.cuh"

constexpr int32_t PROBES = 15;

/* The bound counts on at least this many lanes sharing the sums over a row. */
constexpr int32_t ROW_LANES = 8;

/* The median of the values that are not NaN, or 0 if there are none. Those count as infinities, of either sign in turn.
 * Each round moves the least of the rest to the front. */
__device__ inline float median(const float (&values)[PROBES]) {
    float sorted[PROBES], stand_in = INFINITY;
#pragma unroll
    for (int32_t i = 0; i < PROBES; i++) {
        sorted[i] = isnan(values[i]) ? stand_in : values[i];
        stand_in = isnan(values[i]) ? -stand_in : stand_in;
    }
#pragma unroll
    for (int32_t front = 0; front <= PROBES / 2; front++) {
#pragma unroll
        for (int32_t i = PROBES - 1; i > front; i--) {
            const float least = fminf(sorted[i - 1], sorted[i]);
            sorted[i] = fmaxf(sorted[i - 1], sorted[i]);
            sorted[i - 1] = least;
        }
    }
    return isfinite(sorted[PROBES / 2]) ? sorted[PROBES / 2] : 0;
}

/* Steps of the golden ratio fall in with no period of the data. */
__device__ inline int64_t probed_row(int32_t probe, int32_t rows) {
    return int64_t(uint64_t(uint32_t(probe + 1) * 0x9e3779b9u) * rows >> 32);
}

/* From all threads of one block. `element(probe, column)` reads one of PROBES rows. `centre` is filled up to whole
 * warps. */
template <typename Reader>
__device__ void choose_frame(int32_t length, Reader element, float *centre, float *scale) {
    constexpr int32_t TYPICAL_EXPONENT = 3; /* of a typical row's largest element, once scaled */
    __shared__ uint32_t reaches[PROBES];
    if (threadIdx.x < PROBES)
        reaches[threadIdx.x] = 0;
    __syncthreads();

    float values[PROBES];
    for (int32_t column = threadIdx.x; column - lane_id() < length; column += blockDim.x) {
#pragma unroll
        for (int32_t i = 0; i < PROBES; i++) {
            const float value = column < length ? element(i, column) : 0;
            values[i] = isfinite(value) ? value : NAN;
        }
        const float middle = centre[column] = median(values);
        uint32_t own_reach = 0;
#pragma unroll
        for (int32_t i = 0; i < PROBES; i++) {
            const uint32_t reach = warp_max(__float_as_uint(isnan(values[i]) ? 0 : fabsf(values[i] - middle)));
            own_reach = lane_id() == i ? reach : own_reach;
        }
        if (lane_id() < PROBES)
            atomicMax(&reaches[lane_id()], own_reach);
    }
    __syncthreads();

    if (threadIdx.x == 0) {
#pragma unroll
        for (int32_t i = 0; i < PROBES; i++)
            values[i] = reaches[i] ? __uint_as_float(reaches[i]) : NAN;
        const float reach = median(values);
        const int32_t exponent = reach > 0 ? TYPICAL_EXPONENT + 127 - int32_t(__float_as_uint(reach) >> 23) : 0;
        *scale = __uint_as_float((min(max(exponent, LOWEST_SCALE_EXPONENT), HIGHEST_SCALE_EXPONENT) + 127) << 23);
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

    /* From all lanes: minus half the row's squared norm, or -inf if it is not finite or only fills a tile. */
    __device__ float term(bool row_exists) const {
        return -0.5f * lanes_sum<ROW_LANES>(finite && row_exists ? squared_norm : INFINITY);
    }
};

/* Of a row that is aligned only to its elements. Those beyond it read as zero. */
__device__ inline float4 gather_four(const float *row, int32_t first, int32_t length) {
    const auto element = [=](int32_t i) { return first + i < length ? __ldg(row + first + i) : 0.0f; };
    return {element(0), element(1), element(2), element(3)};
}

#endif
