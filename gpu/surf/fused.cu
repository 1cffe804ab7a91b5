/* The pipeline's detector: one kernel from the integral to unsorted keypoints, for all octaves.
 *
 * A block computes a tile of every searched layer in shared memory, and notes the points that are maxima as far as
 * those layers tell. The first and last layers are never searched, so they are computed only around those few points.
 */
#include "gpu/common/warp.cuh"
#include "gpu/surf/peaks.cuh"

namespace {

constexpr int32_t COLS = CVP_DETECT_TILE_COLS;
constexpr int32_t RIM = 2; /* a tile's outermost points are only neighbours */
constexpr int32_t MOST_PEAKS = (COLS - RIM) / 2 * ((CVP_DETECT_MOST_TILE_ROWS - RIM) / 2) * (CVP_SURF_MAX_LAYERS / 2);
/* With up to this many layers, octave 0 reads a copy of its part of the integral, at offsets known when compiling. */
constexpr int32_t MOST_STAGED_LAYERS = 3;
constexpr int32_t STAGED_PITCH = 2 * WARP + 3; /* 3 x 3 neighbours fall in different banks */
static_assert(COLS == WARP && STAGED_PITCH >= COLS + filter_side(0, MOST_STAGED_LAYERS + 1));

/* The highest octave has the first blocks, since they take longest. */
struct tiling {
    int32_t first_block[CVP_SURF_MAX_OCTAVES], across[CVP_SURF_MAX_OCTAVES];
};

struct tile {
    const cvp_detect_job &job;
    int32_t octave, top, left;
    const box_weights *weights; /* by layer */
    float *responses;           /* from layer 1 */
    uint32_t *staged;           /* NULL if the integral is read in place */

    __device__ int32_t layer_size() const {
        return job.tile_rows * COLS;
    }

    __device__ float *response(int32_t layer, int32_t y, int32_t x) const {
        return responses + (layer - 1) * layer_size() + y * COLS + x;
    }

    __device__ cvp_surf_candidate point(int32_t layer, int32_t y, int32_t x) const {
        return {octave, layer, top + y, left + x};
    }

    __device__ bool is_searched(int32_t layer) const {
        return layer >= 1 && layer <= job.settings.layers;
    }

    __device__ __forceinline__ hessian from_staged(int32_t layer, int32_t y, int32_t x) const {
        const int32_t inset = half_width(job.settings.layers + 1) - half_width(layer);
        const box_sums<int32_t> sums = {staged + (y + inset) * STAGED_PITCH + x + inset, 0, STAGED_PITCH};
        return hessian_of(sums, filter_side(0, layer), weights[layer]);
    }

    __device__ __forceinline__ hessian from_integral(int32_t layer, int32_t y, int32_t x) const {
        return hessian_of(sums_at<int32_t>(job.integral, point(layer, y, x)), filter_side(octave, layer),
                          weights[layer]);
    }
};

/* Beyond the integral its edge is repeated. No response that depends on that is ever compared. */
__device__ __forceinline__ void stage_integral(const tile &in) {
    constexpr int32_t AT_ONCE = 8;
    const int32_t half = half_width(in.job.settings.layers + 1), side = 2 * half + 1, rows = in.job.tile_rows + side;
    const uint32_t *integral = static_cast<const uint32_t *>(in.job.integral.data);
    const auto clamped = [](int32_t index, int32_t last) { return max(min(index, last), 0); };
    for (int32_t y = threadIdx.x / WARP * AT_ONCE; y < rows; y += blockDim.x / WARP * AT_ONCE) {
#pragma unroll 1
        for (int32_t x = lane_id(); x < COLS + side; x += WARP) {
            const int32_t col = clamped(in.left - half + x, in.job.cols);
            uint32_t entries[AT_ONCE];
#pragma unroll
            for (int32_t i = 0; i < AT_ONCE; i++)
                entries[i] = integral[clamped(in.top - half + y + i, in.job.rows) * (in.job.cols + 1) + col];
#pragma unroll
            for (int32_t i = 0; i < AT_ONCE; i++)
                if (y + i < rows)
                    in.staged[(y + i) * STAGED_PITCH + x] = entries[i];
        }
    }
}

__device__ __forceinline__ void fill_from_staged(const tile &in) {
#pragma unroll
    for (int32_t layer = 1; layer <= MOST_STAGED_LAYERS; layer++) {
        if (!in.is_searched(layer))
            break;
#pragma unroll 1
        for (int32_t y = threadIdx.x / WARP; y < in.job.tile_rows; y += blockDim.x / WARP)
            *in.response(layer, y, lane_id()) = in.from_staged(layer, y, lane_id()).response;
    }
}

__device__ __forceinline__ void fill_from_integral(const tile &in) {
    for (int32_t layer = 1; layer <= in.job.settings.layers; layer++) {
#pragma unroll 1
        for (int32_t y = threadIdx.x / WARP; y < in.job.tile_rows; y += blockDim.x / WARP) {
            const bool exists = is_inside(in.job, in.point(layer, y, lane_id()), half_width(layer));
            *in.response(layer, y, lane_id()) = exists ? in.from_integral(layer, y, lane_id()).response : 0;
        }
    }
}

/* A peak is noted as its layer, row and column in the tile, five bits each. */
__device__ __forceinline__ void note_peaks(const tile &in, uint16_t *peaks, uint32_t *count) {
    const int32_t x = lane_id();
    if (x == 0 || x == COLS - 1)
        return;
    for (int32_t layer = 1; layer <= in.job.settings.layers; layer++) {
        for (int32_t y = 1 + threadIdx.x / WARP; y < in.job.tile_rows - 1; y += blockDim.x / WARP) {
            const float *centre = in.response(layer, y, x), response = *centre;
            const auto value = [&](int32_t p, int32_t q, int32_t r) {
                return centre[r * in.layer_size() + q * COLS + p];
            };
            if (response > in.job.settings.threshold && tops_layer(response, value, 0) &&
                is_inside(in.job, in.point(layer, y, x), search_border(layer)) &&
                (!in.is_searched(layer - 1) || tops_layer(response, value, -1)) &&
                (!in.is_searched(layer + 1) || tops_layer(response, value, 1)))
                peaks[atomicAdd(count, 1u)] = uint16_t(layer << 10 | y << 5 | x);
        }
    }
}

/* A warp takes a peak, and a lane one of the 27 responses around it. The centre is computed again, for its trace. */
__device__ __forceinline__ void finish_peak(const tile &in, int32_t peak, float *cube) {
    constexpr int32_t CENTRE = 13, POINTS = 27;
    const int32_t lane = lane_id(), layer = peak >> 10, y = peak >> 5 & 31, x = peak & 31;
    const int32_t my_layer = layer + lane / 9 - 1, my_y = y + lane / 3 % 3 - 1, my_x = x + lane % 3 - 1;
    hessian mine = {0, 0};
    if (lane < POINTS) {
        if (lane != CENTRE && in.is_searched(my_layer))
            mine.response = *in.response(my_layer, my_y, my_x);
        else
            mine = in.staged ? in.from_staged(my_layer, my_y, my_x) : in.from_integral(my_layer, my_y, my_x);
    }
    if (__any_sync(ALL_LANES, lane < POINTS && lane != CENTRE && mine.response >= *in.response(layer, y, x)))
        return;
    cube[lane] = mine.response;
    __syncwarp();
    const auto value = [&](int32_t p, int32_t q, int32_t r) { return cube[CENTRE + 9 * r + 3 * q + p]; };
    if (lane == CENTRE && is_covered(in.job, in.point(layer, y, x)))
        refine(in.job, in.point(layer, y, x), value, mine.trace);
    __syncwarp();
}

__global__ void __launch_bounds__(CVP_DETECT_MOST_THREADS, 4)
    detect(const __grid_constant__ cvp_detect_job job, const __grid_constant__ tiling tiles) {
    extern __shared__ float responses[];
    __shared__ box_weights weights[CVP_SURF_MAX_LAYERS + 2];
    __shared__ float cubes[CVP_DETECT_MOST_THREADS / WARP][WARP];
    __shared__ uint16_t peaks[MOST_PEAKS];
    __shared__ uint32_t peak_count;

    int32_t octave = 0;
    while (int32_t(blockIdx.x) < tiles.first_block[octave])
        octave++;
    const int32_t index = blockIdx.x - tiles.first_block[octave], layers = job.settings.layers;
    const int32_t top = search_border(1) - 1 + index / tiles.across[octave] * (job.tile_rows - RIM);
    const int32_t left = search_border(1) - 1 + index % tiles.across[octave] * (COLS - RIM);
    uint32_t *staged = reinterpret_cast<uint32_t *>(responses + layers * job.tile_rows * COLS);
    const tile in = {
        job, octave, top, left, weights, responses, octave == 0 && layers <= MOST_STAGED_LAYERS ? staged : nullptr};

    if (int32_t(threadIdx.x) < layers + 2)
        weights[threadIdx.x] = weights_of(filter_side(octave, threadIdx.x));
    if (threadIdx.x == 0)
        peak_count = 0;
    if (in.staged)
        stage_integral(in);
    __syncthreads();
    if (in.staged)
        fill_from_staged(in);
    else
        fill_from_integral(in);
    __syncthreads();
    note_peaks(in, peaks, &peak_count);
    __syncthreads();
    for (uint32_t i = threadIdx.x / WARP; i < peak_count; i += blockDim.x / WARP)
        finish_peak(in, peaks[i], cubes[threadIdx.x / WARP]);
}

} // namespace

void cvp_launch_detector(cudaStream_t stream, const cvp_detect_job *job) {
    tiling tiles = {};
    int32_t blocks = 0;
    for (int32_t octave = job->settings.octaves - 1; octave >= 0; octave--) {
        const auto count = [&](int32_t pixels, int32_t tile_points) {
            return int32_t(cvp_ceil_div(cvp_max((pixels >> octave) - 2 * search_border(1), 0), tile_points - RIM));
        };
        tiles.first_block[octave] = blocks;
        tiles.across[octave] = count(job->cols, COLS);
        blocks += tiles.across[octave] * count(job->rows, job->tile_rows);
    }
    const int32_t layers = job->settings.layers;
    const int32_t staged_rows = layers <= MOST_STAGED_LAYERS ? job->tile_rows + filter_side(0, layers + 1) : 0;
    const size_t shared_bytes = (layers * job->tile_rows * COLS + staged_rows * STAGED_PITCH) * sizeof(float);
    if (blocks > 0)
        detect<<<blocks, job->threads, shared_bytes, stream>>>(*job, tiles);
}
