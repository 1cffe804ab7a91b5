/* The pipeline's detector: one kernel from the integral to unsorted keypoints, for all octaves.
 *
 * A block computes a tile of every searched layer in shared memory, and notes the points that are maxima as far as
 * those layers tell. The first and last layers are never searched, so they are computed only around those few points.
 */
#include "gpu/common/chain.cuh"
#include "gpu/common/warp.cuh"
#include "gpu/surf/peaks.cuh"

namespace {

constexpr int32_t COLS = CVP_DETECT_TILE_COLS;
constexpr int32_t RIM = 2; /* a tile's outermost points are only neighbours */
constexpr int32_t MOST_PEAKS = (COLS - RIM) / 2 * ((CVP_DETECT_MOST_TILE_ROWS - RIM) / 2) * (CVP_SURF_MAX_LAYERS / 2);
/* With up to this many layers, octave 0 reads a copy of its part of the integral, at offsets known when compiling. */
constexpr int32_t MOST_STAGED_LAYERS = 3;
constexpr int32_t STAGED_PITCH = 2 * WARP + 3; /* 3 x 3 neighbours fall in different banks */
constexpr int32_t STAGED_AT_ONCE = 8;          /* rows whose loads are in flight together */
static_assert(COLS == WARP && STAGED_PITCH >= COLS + filter_side(0, MOST_STAGED_LAYERS + 1));

constexpr int32_t SQUARE = 9, PEAK_LANES = SQUARE + 1, PEAKS_PER_WARP = WARP / PEAK_LANES;

/* The highest octave has the first blocks, since they take longest. */
struct tiling {
    int32_t first_block[CVP_SURF_MAX_OCTAVES], across[CVP_SURF_MAX_OCTAVES];
};

struct range {
    int32_t first, end;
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

    __device__ __forceinline__ hessian_walk<int32_t> walk_staged(int32_t layer, int32_t y, int32_t x) const {
        const int32_t inset = half_width(job.settings.layers + 1) - half_width(layer);
        return {{staged + (y + inset) * STAGED_PITCH + x + inset, STAGED_PITCH}, filter_side(0, layer), weights[layer]};
    }

    __device__ __forceinline__ hessian_walk<int32_t> walk_integral(int32_t layer, int32_t y, int32_t x) const {
        return {sums_at<int32_t>(job.integral, point(layer, y, x)), filter_side(octave, layer), weights[layer]};
    }

    /* The tile's points that have `border` points between them and each edge of the grid. */
    __device__ range rows_inside(int32_t border) const {
        return {max(border - top, 0), min((job.rows >> octave) - border - top, job.tile_rows)};
    }

    __device__ range columns_inside(int32_t border) const {
        return {max(border - left, 0), min((job.cols >> octave) - border - left, COLS)};
    }
};

__host__ __device__ constexpr int32_t staged_rows(int32_t tile_rows, int32_t layers) {
    return (tile_rows + filter_side(0, layers + 1) + STAGED_AT_ONCE - 1) / STAGED_AT_ONCE * STAGED_AT_ONCE;
}

/* What lies beyond the integral is filled with other entries, and never used. */
__device__ __forceinline__ void stage_integral(const tile &in) {
    const int32_t half = half_width(in.job.settings.layers + 1), columns = COLS + 2 * half + 1;
    const int32_t rows = staged_rows(in.job.tile_rows, in.job.settings.layers);
    const uint32_t *integral = static_cast<const uint32_t *>(in.job.integral.data);
    const uint32_t pitch = in.job.cols + 1, last = in.job.rows * pitch + in.job.cols;
    const uint32_t corner = (in.top - half) * pitch + in.left - half;
#pragma unroll 1
    for (int32_t y = threadIdx.x / WARP * STAGED_AT_ONCE; y < rows; y += blockDim.x / WARP * STAGED_AT_ONCE) {
#pragma unroll 1
        for (int32_t x = lane_id(); x < columns; x += WARP) {
            uint32_t entries[STAGED_AT_ONCE];
#pragma unroll
            for (int32_t i = 0; i < STAGED_AT_ONCE; i++)
                entries[i] = integral[min(corner + (y + i) * pitch + x, last)];
#pragma unroll
            for (int32_t i = 0; i < STAGED_AT_ONCE; i++)
                in.staged[(y + i) * STAGED_PITCH + x] = entries[i];
        }
    }
}

/* A layer takes as many walks as a stride has rows. `turn` is the warp's next one, counted from this layer's first. */
template <typename Start>
__device__ __forceinline__ void fill_layer(const tile &in, int32_t layer, int32_t &turn, Start start) {
    const int32_t stride = filter_side(0, layer) / 3;
    const range rows = in.rows_inside(half_width(layer)), columns = in.columns_inside(half_width(layer));
    /* A lane that has no response repeats the nearest. */
    const int32_t x = min(max(lane_id(), columns.first), columns.end - 1);
#pragma unroll 1
    for (; turn < stride; turn += blockDim.x / WARP) {
        int32_t y = rows.first + turn;
        if (y >= rows.end || columns.first >= columns.end)
            continue;
        hessian_walk<int32_t> walk = start(y, x);
        /* Read a turn ahead, or the compiler waits for some loads before it issues the rest. */
        stride_edges edges = walk.read();
#pragma unroll 1
        for (;;) {
            *in.response(layer, y, lane_id()) = walk.next(edges).response;
            y += stride;
            if (y >= rows.end)
                break;
            edges = walk.read();
        }
    }
    turn -= stride;
}

/* The higher layers have the shorter walks, and go last. */
__device__ __forceinline__ void fill_layers(const tile &in) {
    int32_t turn = __shfl_sync(ALL_LANES, threadIdx.x / WARP, 0);
    if (in.staged) {
#pragma unroll
        for (int32_t layer = 1; layer <= MOST_STAGED_LAYERS; layer++)
            if (in.is_searched(layer))
                fill_layer(in, layer, turn, [&](int32_t y, int32_t x) { return in.walk_staged(layer, y, x); });
        return;
    }
    for (int32_t layer = 1; layer <= in.job.settings.layers; layer++)
        fill_layer(in, layer, turn, [&](int32_t y, int32_t x) { return in.walk_integral(layer, y, x); });
}

/* A peak is noted as its layer, row and column in the tile, five bits each. */
__device__ __forceinline__ void note_peaks(const tile &in, uint16_t *peaks, uint32_t *count) {
    const int32_t x = lane_id();
    for (int32_t layer = 1; layer <= in.job.settings.layers; layer++) {
        const range rows = in.rows_inside(search_border(layer)), columns = in.columns_inside(search_border(layer));
        if (x < max(columns.first, 1) || x >= min(columns.end, COLS - 1))
            continue;
        const int32_t end = min(rows.end, in.job.tile_rows - 1);
        for (int32_t y = max(rows.first, 1) + threadIdx.x / WARP; y < end; y += blockDim.x / WARP) {
            const float *centre = in.response(layer, y, x), response = *centre;
            const auto value = [&](int32_t p, int32_t q, int32_t r) {
                return centre[r * in.layer_size() + q * COLS + p];
            };
            if (response > in.job.settings.threshold && tops_layer(response, value, 0) &&
                (!in.is_searched(layer - 1) || tops_layer(response, value, -1)) &&
                (!in.is_searched(layer + 1) || tops_layer(response, value, 1)))
                peaks[atomicAdd(count, 1u)] = uint16_t(layer << 10 | y << 5 | x);
        }
    }
}

/* Nine lanes gather the 3 x 3 x 3 responses around a peak, and a tenth computes its trace and refines it. Every lane of
 * the warp calls this, with a peak of 0 if it has none. */
__device__ __forceinline__ void finish_peak(const tile &in, int32_t peak, float (&cube)[3][SQUARE]) {
    const int32_t member = lane_id() % PEAK_LANES, layer = peak >> 10, y = peak >> 5 & 31, x = peak & 31;
    const bool gathers = peak != 0 && member < SQUARE, refines = peak != 0 && member == SQUARE;
    const int32_t my_y = gathers ? y + member / 3 - 1 : y, my_x = gathers ? x + member % 3 - 1 : x;
#pragma unroll
    for (int32_t r = -1; r <= 1; r++)
        if (gathers && in.is_searched(layer + r))
            cube[r + 1][member] = *in.response(layer + r, my_y, my_x);

    /* Only if a single layer is searched does a peak lie between the first and the last. */
    float trace = 0;
    bool is_beaten = false;
#pragma unroll 1
    for (int32_t turn = 0; turn < (in.job.settings.layers == 1 ? 2 : 1); turn++) {
        const int32_t outwards = layer == 1 && turn == 0 ? -1 : 1, my_layer = gathers ? layer + outwards : layer;
        if (!refines && (!gathers || in.is_searched(my_layer)))
            continue;
        const hessian mine =
            in.staged ? in.walk_staged(my_layer, my_y, my_x).next() : in.walk_integral(my_layer, my_y, my_x).next();
        trace = mine.trace;
        if (gathers) {
            cube[outwards + 1][member] = mine.response;
            is_beaten |= mine.response >= *in.response(layer, y, x);
        }
    }
    __syncwarp();
    const uint32_t beaten = __ballot_sync(ALL_LANES, is_beaten) >> (lane_id() - member) & ((1u << SQUARE) - 1);
    const auto value = [&](int32_t p, int32_t q, int32_t r) { return cube[r + 1][3 * (q + 1) + p + 1]; };
    if (refines && beaten == 0 && is_covered(in.job, in.point(layer, y, x)))
        refine(in.job, in.point(layer, y, x), value, trace);
    __syncwarp();
}

__global__ void __launch_bounds__(CVP_DETECT_MOST_THREADS, 4)
    detect(const __grid_constant__ cvp_detect_job job, const __grid_constant__ tiling tiles) {
    extern __shared__ float responses[];
    __shared__ box_weights weights[CVP_SURF_MAX_LAYERS + 2];
    __shared__ float cubes[CVP_DETECT_MOST_THREADS / WARP][PEAKS_PER_WARP][3][SQUARE];
    __shared__ uint16_t peaks[MOST_PEAKS];
    __shared__ uint32_t peak_count;

    int32_t octave = 0;
#pragma unroll
    for (int32_t i = 0; i < CVP_SURF_MAX_OCTAVES; i++)
        octave += int32_t(blockIdx.x) < tiles.first_block[i];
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
    join_chain();
    if (in.staged)
        stage_integral(in);
    __syncthreads();
    fill_layers(in);
    __syncthreads();
    note_peaks(in, peaks, &peak_count);
    __syncthreads();
    const uint32_t warp = threadIdx.x / WARP, group = lane_id() / PEAK_LANES;
    for (uint32_t first = warp * PEAKS_PER_WARP; first < peak_count; first += blockDim.x / WARP * PEAKS_PER_WARP) {
        const bool has_peak = group < PEAKS_PER_WARP && first + group < peak_count;
        finish_peak(in, has_peak ? peaks[first + group] : 0, cubes[warp][has_peak ? group : 0]);
    }
}

} // namespace

void cvp_launch_detector(cvp_chain chain, const cvp_detect_job *job) {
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
    const int32_t staged = layers <= MOST_STAGED_LAYERS ? staged_rows(job->tile_rows, layers) * STAGED_PITCH : 0;
    const size_t shared_bytes = (layers * job->tile_rows * COLS + staged) * sizeof(float);
    if (blocks > 0)
        launch_chained(chain, detect, blocks, job->threads, shared_bytes, *job, tiles);
}
