/* The mean over each output pixel's area. A block takes a tile of one output row. First its threads sum down the
 * source's columns, four neighbouring values each, into shared memory; then a thread sums across for each value of the
 * tile. So loads are contiguous at any factor and with any number of channels. */
#include "gpu/common/frames.cuh"
#include "gpu/common/numbers.cuh"
#include "gpu/common/stretches.cuh"
#include "gpu/resize/steps.cuh"

namespace {

using namespace cvp;

constexpr int QUAD = 4;
constexpr int BAND = 2048;         /* column sums that shared memory holds */
constexpr int MOST_F32_SUMS = 512; /* down and across together; longer sums are made in f64 */

struct area_job {
    cvp_mat src, dst;
    cvp_scale scale;
    uint32_t tile_cols; /* their area fits a band, unless there is just one */
    uint32_t first_row;
    bool has_quads; /* every row of `src` starts at a multiple of four values */
};

/* The source's rows, or columns, under an output pixel, and the share of each. */
template <typename Sum>
struct cover {
    int32_t first, last;
    Sum head, inner, tail;

    /* Lengths are in 1 / `to` of a source pixel. */
    __device__ cover(cvp_half_step step, uint32_t index, int64_t from, int64_t to) {
        const int64_t begin = index * from, end = begin + from, after = length_of(step, 2 * index + 2) >> 32;
        first = static_cast<int32_t>(length_of(step, 2 * index) >> 32);
        last = static_cast<int32_t>(after * to == end ? after - 1 : after);
        head = Sum(min((first + 1) * to, end) - begin) / Sum(from);
        inner = Sum(to) / Sum(from);
        tail = Sum(end - last * to) / Sum(from);
    }

    __device__ Sum share_of(int32_t place) const {
        if (place == first)
            return head;
        return place == last ? tail : inner;
    }
};

/* Values past the row's end read as its last. */
template <typename T>
__device__ pack<T, QUAD> quad_at(const area_job &job, int32_t row, int64_t index, bool is_vector) {
    pack<T, QUAD> quad;
    const T *values = reinterpret_cast<const T *>(byte_at(job.src, row, 0));
    if (is_vector) {
        quad.load(reinterpret_cast<const uint8_t *>(values + index));
    } else {
#pragma unroll
        for (int i = 0; i < QUAD; i++)
            quad.set(i, values[min(index + i, job.src.cols * job.src.channels - 1)]);
    }
    return quad;
}

template <typename T, typename Sum, bool IS_VECTOR>
__device__ void sum_down(const area_job &job, const cover<Sum> &rows, int64_t index, Sum *sums) {
    Sum totals[QUAD] = {};
#pragma unroll 4
    for (int32_t row = rows.first; row <= rows.last; row++) {
        const pack<T, QUAD> quad = quad_at<T>(job, row, index, IS_VECTOR);
#pragma unroll
        for (int i = 0; i < QUAD; i++)
            totals[i] += rows.share_of(row) * real_at<Sum>(quad, i, false);
    }
#pragma unroll
    for (int i = 0; i < QUAD; i++)
        sums[i] = totals[i];
}

/* Of the value's columns, those whose sums are in the band. */
template <typename Sum>
__device__ Sum sum_across(const cover<Sum> &cols, uint32_t channel, int32_t channels, int64_t band_start,
                          const Sum *band) {
    int32_t col = cols.first;
    int64_t start = int64_t{col} * channels + channel - band_start;
    if (start < 0) {
        const int64_t skipped = (channels - 1 - start) / channels;
        col += static_cast<int32_t>(skipped), start += skipped * channels;
    }
    Sum total = 0;
    for (auto place = static_cast<int32_t>(start); col <= cols.last && place < BAND; col++, place += channels)
        total += cols.share_of(col) * band[place];
    return total;
}

template <typename T, typename Sum>
__global__ void __launch_bounds__(MOST_STRETCH_THREADS) mean_areas(const area_job job) {
    __shared__ __align__(16) Sum band[BAND];
    const cvp_mat &src = job.src, &dst = job.dst;
    const uint32_t row = job.first_row + blockIdx.y, first_col = blockIdx.x * job.tile_cols, channels = src.channels;
    const uint32_t cols = min(job.tile_cols, static_cast<uint32_t>(dst.cols) - first_col);
    const cover<Sum> rows(job.scale.down, row, src.rows, dst.rows);
    const int64_t row_values = src.cols * channels;
    const int64_t begin = (length_of(job.scale.across, 2 * first_col) >> 32) * channels / QUAD * QUAD;
    const int64_t end = min(((length_of(job.scale.across, 2 * (first_col + cols)) >> 32) + 1) * channels, row_values);
    T *const out = reinterpret_cast<T *>(byte_at(dst, row, 0)) + int64_t{first_col} * channels;
    Sum earlier = 0; /* with several bands, a thread has one value at most */
    for (int64_t start = begin; start < end; start += BAND) {
        for (int32_t place = threadIdx.x * QUAD; place < BAND && start + place < end; place += blockDim.x * QUAD) {
            if (job.has_quads && start + place + QUAD <= row_values)
                sum_down<T, Sum, true>(job, rows, start + place, band + place);
            else
                sum_down<T, Sum, false>(job, rows, start + place, band + place);
        }
        __syncthreads();
        for (uint32_t value = threadIdx.x; value < cols * channels; value += blockDim.x) {
            const cover<Sum> across(job.scale.across, first_col + value / channels, src.cols, dst.cols);
            const Sum mean[1] = {earlier + sum_across(across, value % channels, channels, start, band)};
            if (start + BAND < end) {
                earlier = mean[0];
            } else {
                pack<T, 1> rounded;
                pack_numbers(rounded, mean, false);
                out[value] = rounded.get(0);
            }
        }
        __syncthreads();
    }
}

/* A tile's area may begin and end within a pixel, and its band a few values earlier. */
uint32_t tile_cols_of(const cvp_mat &src, const cvp_mat &dst) {
    const int64_t source_cols = (BAND - QUAD) / src.channels - 2;
    return uint32_t(cvp_max(cvp_min(source_cols * dst.cols / src.cols, source_cols), 1));
}

} // namespace

void cvp_launch_areas(cudaStream_t stream, const cvp_resize_args *call, cvp_scale scale, uint32_t threads) {
    constexpr int64_t TALLEST_GRID = 65535;
    const cvp_mat &src = call->src, &dst = call->dst;
    const bool has_quads = is_aligned_to(src, QUAD * cvp_type_size(src.type));
    const bool is_long = src.rows / dst.rows + src.cols / dst.cols > MOST_F32_SUMS;
    area_job job = {src, dst, scale, tile_cols_of(src, dst), 0, has_quads};
    for (; job.first_row < dst.rows; job.first_row += TALLEST_GRID) {
        const dim3 grid(uint32_t(cvp_ceil_div(dst.cols, job.tile_cols)),
                        uint32_t(cvp_min(dst.rows - job.first_row, TALLEST_GRID)));
        with_frame_type(src.type, [&](auto value) {
            using T = decltype(value);
            if (is_long)
                mean_areas<T, double><<<grid, threads, 0, stream>>>(job);
            else
                mean_areas<T, float><<<grid, threads, 0, stream>>>(job);
        });
    }
}
