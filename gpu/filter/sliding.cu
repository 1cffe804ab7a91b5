/* Any window and anchor. A thread slides a line of taps over runs of 8 values, which it holds in a ring of registers,
 * so that each read of shared memory feeds 8 multiplications. A dense filter does so down the columns, once for each
 * column of taps. A separable one does so along the rows, into a second tile, and then down that tile's columns. */
#include "gpu/filter/tiles.cuh"
#include "gpu/runtime/shared_limit.cuh"

namespace cvp::filter {
namespace {

constexpr int32_t RUN = WARP_ROWS, COLUMNS = TILE_VALUES / WARP, SUMS_STRIDE = CVP_FILTER_RUN_VALUES + 1;

/* Adds to sums[r][i] the correlation of the taps with the values from[r x apart + (i + k) x step]. */
template <int32_t RUNS>
__device__ void slide(float (&sums)[RUNS][RUN], const float *from, int32_t apart, int32_t step, const float *taps,
                      int32_t count) {
    float ring[RUNS][RUN];
#pragma unroll
    for (int32_t i = 0; i < RUN - 1; i++, from += step)
#pragma unroll
        for (int32_t r = 0; r < RUNS; r++)
            ring[r][i] = from[r * apart];
#pragma unroll 1
    for (;; taps += RUN, count -= RUN) {
#pragma unroll
        for (int32_t k = 0; k < RUN; k++, from += step) {
            const float tap = taps[k];
#pragma unroll
            for (int32_t r = 0; r < RUNS; r++) {
                ring[r][(k + RUN - 1) % RUN] = from[r * apart];
#pragma unroll
                for (int32_t i = 0; i < RUN; i++)
                    sums[r][i] = fmaf(tap, ring[r][(k + i) % RUN], sums[r][i]);
            }
            if (k + 1 == count)
                return;
        }
    }
}

/* Dense taps are kept column by column; a separable filter's along rows, then along columns. */
template <bool IS_DENSE>
__device__ void load_taps(const cvp_filter_job &job, float *taps) {
    const int32_t count = IS_DENSE ? job.width * job.height : job.width + job.height;
#pragma unroll 1
    for (int32_t i = threadIdx.x; i < count; i += blockDim.x) {
        if constexpr (IS_DENSE)
            taps[i] = __ldg(job.taps + i % job.height * job.taps_stride + i / job.height);
        else if (job.kind == CVP_FILTER_BOX)
            taps[i] = 1;
        else
            taps[i] = __ldg(i < job.width ? job.taps + i : job.taps_y + (i - job.width));
    }
}

/* A run is 8 values of one channel, and a thread takes two. Neighbouring lanes take neighbouring rows. With 3 channels
 * the last runs pass the tile's width: they read into the padding of each row, and their sums are never used. */
__device__ void sum_rows(const cvp_filter_job &job, const float *tile, const float *taps, int32_t rows, float *to) {
    const int32_t channels = job.src.channels,
                  pairs = (channels == 3 ? CVP_FILTER_RUN_VALUES : TILE_VALUES) / (2 * RUN);
    const int32_t apart = RUN * channels;
#pragma unroll 1
    for (uint32_t task = threadIdx.x; task < static_cast<uint32_t>(rows * pairs); task += blockDim.x) {
        const uint32_t pair = small_quotient(task, rows), row = task - pair * rows;
        const uint32_t group = channels == 3 ? pair / 3 : pair >> (channels >> 1);
        const int32_t first = group * 2 * apart + pair - group * channels;
        float sums[2][RUN] = {};
        slide(sums, tile + row * job.stride + first, apart, channels, taps, job.width);
#pragma unroll
        for (int32_t i = 0; i < 2 * RUN; i++)
            to[row * SUMS_STRIDE + first + i * channels] = sums[i / RUN][i % RUN];
    }
}

/* The nearest mean, ties to even: the f32 estimate is at most 1 away, and the remainder says which way. */
__device__ float integer_mean(int32_t sum, int32_t count, float estimate) {
    const int32_t near = __float2int_rn(estimate), twice_left = 2 * (sum - near * count), is_odd = near & 1;
    return static_cast<float>(near + (twice_left + is_odd > count) - (twice_left - is_odd < -count));
}

/* A row's sum is exact in f32, but a window's may not be, so the columns run in integers. */
__device__ void average_integers(const cvp_filter_job &job, const float *from, float (&means)[COLUMNS][RUN]) {
    int32_t sums[COLUMNS] = {};
    const float *entering = from;
    for (int32_t y = 1; y < job.height; y++, entering += SUMS_STRIDE)
#pragma unroll
        for (int32_t r = 0; r < COLUMNS; r++)
            sums[r] += __float2int_rn(entering[r * WARP]);
#pragma unroll
    for (int32_t i = 0; i < RUN; i++) {
#pragma unroll
        for (int32_t r = 0; r < COLUMNS; r++) {
            sums[r] += __float2int_rn(entering[i * SUMS_STRIDE + r * WARP]);
            const float mean = static_cast<float>(sums[r]) * job.scale;
            means[r][i] = job.dst.type == CVP_F32 ? mean : integer_mean(sums[r], job.width * job.height, mean);
            sums[r] -= __float2int_rn(from[i * SUMS_STRIDE + r * WARP]);
        }
    }
}

template <typename T>
__device__ void store_columns(const cvp_filter_job &job, const tile_place &place, int32_t first_row,
                              const float (&sums)[COLUMNS][RUN], float scale) {
    const int32_t lane = threadIdx.x % WARP;
    uint8_t *to = output_at(job, place, first_row, sizeof(T)) + lane * sizeof(T);
#pragma unroll
    for (int32_t i = 0; i < RUN; i++, to += job.dst.pitch) {
#pragma unroll
        for (int32_t r = 0; r < COLUMNS; r++) {
            const float number[1] = {sums[r][i] * scale};
            pack<T, 1> value;
            pack_numbers(value, number, sizeof(T) == 2 && job.dst.type == CVP_S16);
            if (first_row + i < place.rows && lane + r * WARP < place.values)
                value.store(to + r * WARP * sizeof(T));
        }
    }
}

template <bool IS_DENSE>
__global__ void __launch_bounds__(CVP_FILTER_MOST_THREADS, 2) filter_sliding(const cvp_filter_job job) {
    const tile_place place = place_tile(job, TILE_VALUES);
    float *loaded = reinterpret_cast<float *>(shared_vectors);
    float *taps = loaded + (job.tile_rows + job.height - 1) * job.stride;
    load_floats(job, place, [&](int32_t row, int32_t quad, float4 values) {
        float *to = loaded + row * job.stride + 4 * quad;
        to[0] = values.x, to[1] = values.y, to[2] = values.z, to[3] = values.w;
    });
    load_taps<IS_DENSE>(job, taps);
    __syncthreads();

    const float *tile = loaded + job.halo - job.anchor_x * job.src.channels;
    const int32_t first_row = threadIdx.x / WARP * RUN, lane = threadIdx.x % WARP;
    float sums[COLUMNS][RUN] = {}, scale = 1;
    if constexpr (IS_DENSE) {
#pragma unroll 1
        for (int32_t x = 0; x < job.width; x++)
            slide(sums, tile + first_row * job.stride + lane + x * job.src.channels, WARP, job.stride,
                  taps + x * job.height, job.height);
    } else {
        float *row_sums = taps + job.width + job.height;
        sum_rows(job, tile, taps, place.rows + job.height - 1, row_sums);
        __syncthreads();
        const float *from = row_sums + first_row * SUMS_STRIDE + lane;
        if (job.kind == CVP_FILTER_BOX && job.src.type != CVP_F32) {
            average_integers(job, from, sums);
        } else {
            slide(sums, from, WARP, SUMS_STRIDE, taps + job.width, job.height);
            scale = job.scale;
        }
    }
    with_filter_storage(job.dst.type,
                        [&](auto storage) { store_columns<decltype(storage)>(job, place, first_row, sums, scale); });
}

} // namespace
} // namespace cvp::filter

cvp_status cvp_launch_sliding_filter(cudaStream_t stream, const cvp_filter_job *job, int32_t shared_limit) {
    constexpr int32_t WITHOUT_ASKING = 48 << 10;
    using cvp::filter::filter_sliding;
    const auto kernel = job->kind == CVP_FILTER_DENSE ? filter_sliding<true> : filter_sliding<false>;
    if (job->shared_bytes > WITHOUT_ASKING)
        CVP_TRY(allow_shared_bytes(kernel, shared_limit));
    kernel<<<cvp::filter::grid_of(*job), job->threads, job->shared_bytes, stream>>>(*job);
    return cvp_ok();
}
