/* The integral in three kernels: sum each tile's edges, accumulate the edges over tiles, and write the tiles. So the
 * image is read twice, and the result, which is four times larger, is written once and never read. */
#include "gpu/common/warp.cuh"
#include "gpu/reduce/integral.h"

namespace {

constexpr int32_t COLS = CVP_INTEGRAL_TILE_COLS;
constexpr int32_t SCAN_WARPS = 16;
constexpr int32_t BATCH = 4; /* rows that pass through shared memory together */

/* The sum over the lanes before this one. */
__device__ uint32_t sum_before(uint32_t value) {
    uint32_t sum = value;
#pragma unroll
    for (int32_t step = 1; step < WARP; step *= 2) {
        const uint32_t other = __shfl_up_sync(ALL_LANES, sum, step);
        if (lane_id() >= step)
            sum += other;
    }
    return sum - value;
}

/* Adds the sums of the word's first one, two, three and four pixels. */
__device__ uint4 add_prefixes(uint4 sums, uint32_t word) {
    return {__dp4a(word, 0x1u, sums.x), __dp4a(word, 0x101u, sums.y), __dp4a(word, 0x10101u, sums.z),
            __dp4a(word, 0x1010101u, sums.w)};
}

__device__ uint4 raised(uint4 sums, uint32_t by) {
    return {sums.x + by, sums.y + by, sums.z + by, sums.w + by};
}

/* A warp's tile. A lane has four neighbouring pixels of each row. */
template <int32_t Rows>
struct tile {
    const cvp_integral_job &job;
    int64_t band, strip;

    __device__ explicit tile(const cvp_integral_job &whole) : job(whole) {
        const int64_t index = int64_t(blockIdx.x) * (blockDim.x / WARP) + threadIdx.x / WARP;
        band = index / job.strips;
        strip = index - band * job.strips;
    }

    __device__ uint32_t *above(int64_t of_strip) const {
        return job.above + (band * job.strips + of_strip) * COLS;
    }

    __device__ uint32_t *left(int64_t of_band) const {
        return job.left + (strip * job.bands + of_band) * Rows;
    }

    /* Pixels outside the image read as zero. */
    __device__ void load(uint32_t (&words)[Rows]) const {
        const int64_t x = strip * COLS + 4 * lane_id(), pitch = job.src.pitch;
        const int32_t cols = int32_t(max(min(job.src.cols - x, int64_t(4)), int64_t(0)));
        const int32_t rows = int32_t(min(job.src.rows - band * Rows, int64_t(Rows)));
        const uint8_t *first = static_cast<const uint8_t *>(job.src.data) + band * Rows * pitch + x;
        if (cols == 4 && (reinterpret_cast<uintptr_t>(first) | pitch) % 4 == 0) {
#pragma unroll
            for (int32_t row = 0; row < Rows; row++)
                words[row] = row < rows ? *reinterpret_cast<const uint32_t *>(first + row * pitch) : 0;
        } else {
#pragma unroll
            for (int32_t row = 0; row < Rows; row++) {
                words[row] = 0;
#pragma unroll
                for (int32_t i = 0; i < 4; i++)
                    words[row] |= (row < rows && i < cols ? uint32_t(first[row * pitch + i]) : 0) << 8 * i;
            }
        }
        if (job.counts) {
#pragma unroll
            for (int32_t row = 0; row < Rows; row++)
                words[row] = __vsetne4(words[row], 0);
        }
    }

    /* The sum of all that is above and left of the tile. Either edge gives it, so the shorter is taken. */
    __device__ uint32_t corner() const {
        uint32_t sum = 0;
        for (int64_t i = lane_id(); i < min(band, strip); i += WARP)
            sum += band < strip ? left(i)[Rows - 1] : above(i)[COLS - 1];
        return lanes_sum(sum);
    }
};

template <int32_t Rows>
__global__ void __launch_bounds__(CVP_INTEGRAL_MOST_THREADS, 3)
    sum_edges(const __grid_constant__ cvp_integral_job job) {
    const tile<Rows> at(job);
    if (at.band >= job.bands)
        return;
    uint32_t words[Rows];
    at.load(words);
    uint4 sums = {0, 0, 0, 0};
    uint32_t down_to_my_row = 0;
#pragma unroll
    for (int32_t row = 0; row < Rows; row++) {
        sums = add_prefixes(sums, words[row]);
        const uint32_t total = lanes_sum(sums.w);
        if (lane_id() == row)
            down_to_my_row = total;
    }
    reinterpret_cast<uint4 *>(at.above(at.strip))[lane_id()] = raised(sums, sum_before(sums.w));
    if (lane_id() < Rows)
        at.left(at.band)[lane_id()] = down_to_my_row;
}

/* Both edges are matrices in which each entry becomes the sum of those above it. A block takes 32 columns, and a warp a
 * share of their rows. */
__global__ void __launch_bounds__(SCAN_WARPS *WARP) accumulate_edges(const __grid_constant__ cvp_integral_job job) {
    __shared__ uint32_t shares[SCAN_WARPS][WARP];
    constexpr int32_t AT_ONCE = 8;
    const int64_t line = int64_t(blockIdx.x) * WARP + lane_id(), above_cols = job.strips * COLS;
    const bool is_above = line < above_cols;
    const int64_t col = is_above ? line : line - above_cols, cols = is_above ? above_cols : job.bands * job.tile_rows;
    const int64_t rows = col >= cols ? 0 : is_above ? job.bands : job.strips;
    uint32_t *column = (is_above ? job.above : job.left) + col;
    const int32_t warp = threadIdx.x / WARP;
    const int64_t share = (rows + SCAN_WARPS - 1) / SCAN_WARPS, first = warp * share, end = min(first + share, rows);

    uint32_t sum = 0;
#pragma unroll 8
    for (int64_t row = first; row < end; row++)
        sum += column[row * cols];
    shares[warp][lane_id()] = sum;
    __syncthreads();
    sum = 0;
    for (int32_t earlier = 0; earlier < warp; earlier++)
        sum += shares[earlier][lane_id()];
    for (int64_t row = first; row < end; row += AT_ONCE) {
        uint32_t values[AT_ONCE];
#pragma unroll
        for (int32_t i = 0; i < AT_ONCE; i++)
            values[i] = row + i < end ? column[(row + i) * cols] : 0;
#pragma unroll
        for (int32_t i = 0; i < AT_ONCE; i++) {
            if (row + i < end)
                column[(row + i) * cols] = sum;
            sum += values[i];
        }
    }
}

/* Each store of the warp stays within one 128-byte line, wherever the row starts. */
__device__ void store_row(uint32_t *to, const uint32_t *from, uint32_t cols) {
    const int32_t first = lane_id() - int32_t(reinterpret_cast<uintptr_t>(to) / sizeof(uint32_t) % WARP);
#pragma unroll
    for (int32_t i = 0; i <= COLS; i += WARP)
        if (uint32_t(first + i) < cols)
            (to + first)[i] = (from + first)[i];
}

template <int32_t Rows>
__global__ void __launch_bounds__(CVP_INTEGRAL_MOST_THREADS, 3)
    write_tiles(const __grid_constant__ cvp_integral_job job) {
    __shared__ uint4 passing[CVP_INTEGRAL_MOST_THREADS / WARP][BATCH][WARP];
    const tile<Rows> at(job);
    if (at.band >= job.bands)
        return;
    uint32_t words[Rows];
    at.load(words);
    const uint4 above = reinterpret_cast<const uint4 *>(at.above(at.strip))[lane_id()];
    const uint32_t left = at.left(at.band)[lane_id() % Rows] + at.corner();

    const int64_t pitch = job.dst.pitch / int64_t(sizeof(uint32_t));
    const int32_t cols = int32_t(min(job.src.cols - at.strip * COLS, int64_t(COLS)));
    const int32_t rows = int32_t(min(job.src.rows - at.band * Rows, int64_t(Rows)));
    uint32_t *origin = static_cast<uint32_t *>(job.dst.data) + at.band * Rows * pitch + at.strip * COLS;
    if (at.band == 0)
        for (int32_t x = lane_id() + (at.strip > 0); x <= cols; x += WARP)
            origin[x] = 0;
    if (at.strip == 0 && lane_id() < rows)
        origin[(lane_id() + 1) * pitch] = 0;

    uint4(*batch)[WARP] = passing[threadIdx.x / WARP];
    uint4 sums = above;
#pragma unroll
    for (int32_t first = 0; first < Rows; first += BATCH) {
#pragma unroll
        for (int32_t i = 0; i < BATCH; i++) {
            sums = add_prefixes(sums, words[first + i]);
            batch[i][lane_id()] = raised(sums, sum_before(sums.w - above.w) + __shfl_sync(ALL_LANES, left, first + i));
        }
        __syncwarp();
#pragma unroll 1
        for (int32_t row = first; row < min(first + BATCH, rows); row++)
            store_row(origin + (row + 1) * pitch + 1, reinterpret_cast<const uint32_t *>(batch[row - first]), cols);
        __syncwarp();
    }
}

template <int32_t Rows>
void launch(cudaStream_t stream, const cvp_integral_job &job) {
    const uint32_t blocks = uint32_t(cvp_ceil_div(job.bands * job.strips, job.threads / WARP));
    const uint32_t edge_blocks = uint32_t(cvp_ceil_div(job.strips * COLS + job.bands * Rows, WARP));
    sum_edges<Rows><<<blocks, job.threads, 0, stream>>>(job);
    accumulate_edges<<<edge_blocks, SCAN_WARPS * WARP, 0, stream>>>(job);
    write_tiles<Rows><<<blocks, job.threads, 0, stream>>>(job);
}

} // namespace

void cvp_launch_integral(cudaStream_t stream, const cvp_integral_job *job) {
    (job->tile_rows == 16 ? launch<16> : launch<32>)(stream, *job);
}
