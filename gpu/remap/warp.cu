/* warp. A turned row of the output crosses many rows of the source, and a gather pays for each cache line that it
 * touches. So a block copies its tile's footprint to shared memory, and samples that. The matrix is on the device, so
 * each block decides for itself: it gathers as remap does if the footprint is unknown or too large. */
#include "gpu/remap/stage.cuh"
#include "gpu/remap/tiles.cuh"

namespace {

using namespace cvp;

constexpr uint32_t THREAD_ROWS = STAGE_THREADS / CVP_WARP_TILE_COLS;

template <int TAPS>
constexpr int STAGED_ITEMS = TAPS < 4 ? 4 : 2;

struct warp_job {
    remap_job remap;
    cvp_mat matrix;
    uint32_t first_row, first_col, tile_rows;
    bool is_backward, has_aligned_quads;
};

enum class way { GATHERED, STAGED, BLANK };

struct tile_plan {
    way chosen;
    footprint area;
    stage_layout layout;
};

template <typename T, int CN, int TAPS>
__device__ tile_plan plan_tile(const remap_source &source, const warped_positions &positions,
                               const tile_corners &tile) {
    if (!is_tame(positions, tile))
        return {way::GATHERED, {}, {}};
    const footprint area = footprint_of<TAPS>(positions, tile);
    const bool has_constant = source.border == CVP_BORDER_CONSTANT && !area.lies_in(source.image, 0);
    if (has_constant && area.misses(source.image))
        return {way::BLANK, {}, {}};
    /* A blend of the constant with itself is the constant only once it is rounded to an integer. */
    const bool is_exact = !has_constant || TAPS == 1 || !std::is_same_v<T, float>;
    const stage_layout layout = lay_out_stage<TAPS>(area);
    const bool can_stage = FITS_WORD<T, CN> && layout.stride > 0 && is_exact && source.image.pitch <= UINT32_MAX;
    return {can_stage ? way::STAGED : way::GATHERED, area, layout};
}

/* Calls `make(row)` for each COUNT rows of the thread. */
template <int COUNT, typename Make>
__device__ void down_tile(const tile_corners &tile, Make make) {
#pragma unroll 1
    for (uint32_t top = tile.rows[0]; top <= tile.rows[1]; top += COUNT * THREAD_ROWS)
        make(top + threadIdx.y);
}

template <typename T, int CN, int TAPS>
__device__ void sample_staged(const warp_job &job, const warped_positions &positions, const tile_corners &tile,
                              const tile_plan &plan) {
    using pixels_of = sampler<T, CN, TAPS, false>;
    constexpr int COUNT = STAGED_ITEMS<TAPS>;
    __shared__ stage_memory memory;
    const stage<T, CN, TAPS> staged = {memory, plan.area, plan.layout};
    staged.fill(job.remap.source, job.has_aligned_quads, threadIdx.y * CVP_WARP_TILE_COLS + threadIdx.x);
    const bool is_signed = pixels_of::is_signed(job.remap.source);
    const uint32_t col = tile.cols[0] + threadIdx.x;
    down_tile<COUNT>(tile, [&](uint32_t row) {
        uint32_t rows[COUNT];
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            rows[i] = row + i * THREAD_ROWS;
        float x[COUNT], y[COUNT];
        positions.find(rows, min(col, tile.cols[1]), x, y);
        typename pixels_of::result pixels[COUNT];
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            pixels[i] = staged.sample(x[i], y[i], is_signed);
        store_column<T>(job.remap, row, col, pixels, is_signed);
    });
}

template <typename T, int CN, int TAPS>
__global__ void __launch_bounds__(STAGE_THREADS, LEAST_BLOCKS<TAPS>) warp_tiles(const warp_job job) {
    __shared__ float4 backward[3];
    __shared__ tile_plan plan;
    const remap_job &remap = job.remap;
    const warped_positions positions = {backward, job.first_row, job.first_col, job.matrix.rows == 3};
    const uint32_t top = blockIdx.y * job.tile_rows, left = blockIdx.x * CVP_WARP_TILE_COLS, col = left + threadIdx.x;
    /* The footprint takes in the rows that are sampled beyond the output, which spares each pixel a test. */
    constexpr uint32_t STEP = STAGED_ITEMS<TAPS> * THREAD_ROWS;
    const uint32_t bottom = min(top + job.tile_rows, (remap.rows + STEP - 1) / STEP * STEP);
    const tile_corners tile = {{top, bottom - 1}, {left, min(left + CVP_WARP_TILE_COLS, remap.cols) - 1}};
    /* Other blocks hide this wait, which a launch for the inverse alone would add to the call. */
    if (threadIdx.x < WARP && threadIdx.y == 0) {
        find_backward(job.matrix, job.is_backward, backward);
        if (threadIdx.x == 0)
            plan = plan_tile<T, CN, TAPS>(remap.source, positions, tile);
    }
    __syncthreads();

    if (plan.chosen == way::GATHERED) {
        down_tile<ITEMS<T, CN, TAPS, false>>(
            tile, [&](uint32_t row) { gather_column<T, CN, TAPS, false>(remap, positions, row, col); });
    } else if (plan.chosen == way::BLANK) {
        const pack<T, CN> constant[1] = {sampler<T, CN, TAPS, false>::template constant<T>(remap.source)};
        down_tile<1>(tile, [&](uint32_t row) { store_column<T>(remap, row, col, constant, false); });
    } else if constexpr (FITS_WORD<T, CN>) {
        sample_staged<T, CN, TAPS>(job, positions, tile, plan);
    }
}

template <typename T, int CN, int TAPS>
void launch(const cvp_sampling &call, const cvp_mat &matrix, bool is_backward) {
    const warp_job job = {remap_job_of<T, CN, TAPS, false>(call),
                          matrix,
                          uint32_t(call.slab.row),
                          uint32_t(call.slab.col),
                          call.shape->down,
                          is_backward,
                          has_aligned_quads<T, CN>(call.src)};
    const dim3 grid(uint32_t(cvp_ceil_div(job.remap.cols, CVP_WARP_TILE_COLS)),
                    uint32_t(cvp_ceil_div(job.remap.rows, job.tile_rows)));
    warp_tiles<T, CN, TAPS><<<grid, dim3(CVP_WARP_TILE_COLS, THREAD_ROWS), 0, call.stream>>>(job);
}

} // namespace

void cvp_launch_warp(const cvp_sampling *call, const cvp_mat *matrix, bool is_backward) {
    with_sampling(*call, [&](auto value, auto channels, auto taps) {
        launch<decltype(value), decltype(channels)::value, decltype(taps)::value>(*call, *matrix, is_backward);
    });
}
