/* The mean over each output pixel's area. A block takes a tile of one output row. First its threads sum down the
 * source's columns, in quads of neighbouring values, into shared memory; then a thread sums across for each pixel of
 * the tile. So loads are contiguous at any factor and with any number of channels. */
#include "gpu/common/frames.cuh"
#include "gpu/common/numbers.cuh"
#include "gpu/common/stretches.cuh"
#include "gpu/resize/steps.cuh"

namespace {

using namespace cvp;

constexpr int THREADS = 128, QUAD = 4, OWN_QUADS = 4, MOST_CHANNELS = 4;
constexpr int BAND = THREADS * OWN_QUADS * QUAD; /* column sums that shared memory holds */
constexpr int MOST_F32_SUMS = 512;               /* down and across together; longer sums are made in f64 */

/* An axis that goes from `from` pixels to `to`. Lengths on it are in 1 / `to` of a source pixel. */
template <typename Sum>
struct axis {
    cvp_half_step step;
    uint32_t from, to;
    Sum reciprocal, whole_share; /* of `from`; of a source pixel */

    /* The second step makes the quotient exact wherever Sum can hold it, in far less time than a division. */
    __device__ Sum share_of(uint32_t length) const {
        const Sum rough = Sum(length) * reciprocal;
        return fma(fma(-rough, Sum(from), Sum(length)), reciprocal, rough);
    }
};

template <typename Sum>
struct area_job {
    cvp_mat src, dst;
    axis<Sum> across, down;
    uint32_t band_cols; /* of the source; a multiple of 4, so that every band starts with a quad */
    uint32_t tile_cols; /* their area fits a band, unless there is just one */
    uint32_t first_row;
    bool has_quads; /* every row of `src` starts at a multiple of four values */
};

/* The source's rows, or columns, under an output pixel, and the share of each. */
template <typename Sum>
struct cover {
    int32_t first, last;
    Sum head, inner, tail;

    /* The remainders are below `to`, so their products may wrap. */
    __device__ cover(const axis<Sum> &along, uint32_t index) {
        first = static_cast<int32_t>(length_of(along.step, 2 * index) >> 32);
        const auto after = static_cast<int32_t>(length_of(along.step, 2 * index + 2) >> 32);
        const uint32_t before = index * along.from - first * along.to;
        const uint32_t beyond = (index + 1) * along.from - after * along.to;
        last = beyond > 0 ? after : after - 1;
        head = along.share_of(min(along.to - before, along.from));
        inner = along.whole_share;
        tail = beyond > 0 ? along.share_of(beyond) : inner;
    }

    __device__ Sum share_of(int32_t place) const {
        const Sum later = place == last ? tail : inner;
        return place == first ? head : later;
    }
};

/* Past `count` values the last one is repeated, or with vectors the last quad. */
template <typename T, bool IS_VECTOR>
__device__ pack<T, QUAD> quad_at(const T *values, uint32_t place, uint32_t count) {
    pack<T, QUAD> quad;
    if constexpr (IS_VECTOR) {
        quad.load(reinterpret_cast<const uint8_t *>(values + min(place, count - QUAD)));
    } else {
#pragma unroll
        for (int i = 0; i < QUAD; i++)
            quad.set(i, values[min(place + i, count - 1)]);
    }
    return quad;
}

/* Fills the band with the sums of `count` columns of values, from `start` on. */
template <typename T, bool IS_VECTOR, typename Sum>
__device__ void sum_down(const cvp_mat &src, const cover<Sum> &rows, int64_t start, uint32_t count, Sum *band) {
    constexpr int IN_FLIGHT = IS_VECTOR ? sizeof(uint32_t) / sizeof(T) : 1;
    Sum totals[OWN_QUADS * QUAD] = {};
#pragma unroll 1
    for (uint32_t row = rows.first; row <= uint32_t(rows.last); row += IN_FLIGHT) {
        pack<T, QUAD> quads[IN_FLIGHT][OWN_QUADS];
#pragma unroll
        for (int r = 0; r < IN_FLIGHT; r++) {
            const T *values = reinterpret_cast<const T *>(byte_at(src, min(row + r, uint32_t(rows.last)), 0)) + start;
#pragma unroll
            for (int q = 0; q < OWN_QUADS; q++)
                quads[r][q] = quad_at<T, IS_VECTOR>(values, (q * THREADS + threadIdx.x) * QUAD, count);
        }
        /* Only integers have several rows in flight, so a repeated row times 0 adds nothing. */
#pragma unroll
        for (int r = 0; r < IN_FLIGHT; r++) {
            const Sum share = row + r <= uint32_t(rows.last) ? rows.share_of(row + r) : 0;
#pragma unroll
            for (int i = 0; i < OWN_QUADS * QUAD; i++)
                totals[i] += share * real_at<Sum>(quads[r][i / QUAD], i % QUAD, false);
        }
    }
#pragma unroll
    for (int i = 0; i < OWN_QUADS * QUAD; i++)
        band[(i / QUAD * THREADS + threadIdx.x) * QUAD + i % QUAD] = totals[i];
}

/* Adds the columns from `first` to `last`, whose sums begin at `sums`. */
template <typename Sum>
__device__ void sum_across(const cover<Sum> &cols, int32_t first, int32_t last, int32_t channels, const Sum *sums,
                           Sum (&means)[MOST_CHANNELS]) {
#pragma unroll 1
    for (int32_t col = first; col <= last; col++, sums += channels) {
        const Sum share = cols.share_of(col);
#pragma unroll
        for (int c = 0; c < MOST_CHANNELS; c++)
            if (c < channels)
                means[c] += share * sums[c];
    }
}

template <typename T, typename Sum>
__device__ void store_means(T *to, const Sum (&means)[MOST_CHANNELS], int32_t channels) {
    pack<T, MOST_CHANNELS> rounded;
    pack_numbers(rounded, means, false);
#pragma unroll
    for (int c = 0; c < MOST_CHANNELS; c++)
        if (c < channels)
            to[c] = rounded.get(c);
}

template <typename T, typename Sum>
__global__ void __launch_bounds__(THREADS) mean_areas(const area_job<Sum> job) {
    __shared__ __align__(16) Sum band[BAND];
    const int32_t channels = job.src.channels;
    const uint32_t row = job.first_row + blockIdx.y, first_col = blockIdx.x * job.tile_cols;
    const uint32_t end_col = min(first_col + job.tile_cols, job.across.to);
    const cover<Sum> rows(job.down, row);
    const uint32_t left = cover<Sum>(job.across, first_col).first / QUAD * QUAD;
    const uint32_t right = cover<Sum>(job.across, end_col - 1).last + 1;
    T *const out = reinterpret_cast<T *>(byte_at(job.dst, row, 0));
    Sum means[MOST_CHANNELS] = {}; /* carried from band to band only in a tile of one pixel */
    for (uint32_t start = left, end; start < right; start = end) {
        end = min(start + job.band_cols, right);
        const uint32_t whole_cols = (end - start + QUAD - 1) / QUAD * QUAD;
        if (job.has_quads && start + whole_cols <= job.across.from)
            sum_down<T, true>(job.src, rows, int64_t{start} * channels, whole_cols * channels, band);
        else
            sum_down<T, false>(job.src, rows, int64_t{start} * channels, (end - start) * channels, band);
        __syncthreads();
        for (uint32_t col = first_col + threadIdx.x; col < end_col; col += THREADS) {
            const cover<Sum> cols(job.across, col);
            const int32_t first = max(cols.first, int32_t(start)), last = min(cols.last, int32_t(end - 1));
            sum_across(cols, first, last, channels, band + (first - start) * channels, means);
            if (end == right) {
                store_means(out + int64_t{col} * channels, means, channels);
#pragma unroll
                for (int c = 0; c < MOST_CHANNELS; c++)
                    means[c] = 0;
            }
        }
        __syncthreads();
    }
}

/* A tile's area may begin and end within a pixel, and its band up to three pixels earlier. Tiles are made equally wide,
 * since a narrow one takes almost as long as a full one. */
uint32_t tile_cols_of(const cvp_mat &src, const cvp_mat &dst, int64_t band_cols) {
    const int64_t source_cols = band_cols - (QUAD - 1) - 2;
    const int64_t most = cvp_max(cvp_min(source_cols * dst.cols / src.cols, source_cols), 1);
    return uint32_t(cvp_ceil_div(dst.cols, cvp_ceil_div(dst.cols, most)));
}

template <typename Sum>
axis<Sum> axis_of(cvp_half_step step, int64_t from, int64_t to) {
    return {step, uint32_t(from), uint32_t(to), 1 / Sum(from), Sum(to) / Sum(from)};
}

template <typename T, typename Sum>
void launch(cudaStream_t stream, const cvp_mat &src, const cvp_mat &dst, cvp_scale scale) {
    constexpr int64_t TALLEST_GRID = 65535;
    const uint32_t band_cols = BAND / src.channels / QUAD * QUAD;
    area_job<Sum> job = {src,
                         dst,
                         axis_of<Sum>(scale.across, src.cols, dst.cols),
                         axis_of<Sum>(scale.down, src.rows, dst.rows),
                         band_cols,
                         tile_cols_of(src, dst, band_cols),
                         0,
                         is_aligned_to(src, QUAD * sizeof(T))};
    for (; job.first_row < dst.rows; job.first_row += TALLEST_GRID) {
        const dim3 grid(uint32_t(cvp_ceil_div(dst.cols, job.tile_cols)),
                        uint32_t(cvp_min(dst.rows - job.first_row, TALLEST_GRID)));
        mean_areas<T, Sum><<<grid, THREADS, 0, stream>>>(job);
    }
}

} // namespace

void cvp_launch_areas(cudaStream_t stream, const cvp_resize_args *call, cvp_scale scale) {
    const cvp_mat &src = call->src, &dst = call->dst;
    with_frame_type(src.type, [&](auto value) {
        if (src.rows / dst.rows + src.cols / dst.cols > MOST_F32_SUMS)
            launch<decltype(value), double>(stream, src, dst, scale);
        else
            launch<decltype(value), float>(stream, src, dst, scale);
    });
}
