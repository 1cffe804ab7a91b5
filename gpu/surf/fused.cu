/* The pipeline's detector: one kernel from the integral to unsorted keypoints, for all octaves.
 *
 * A block computes a tile of every searched layer in shared memory, and notes the points that are maxima as far as
 * those layers tell. The first and last layers are never searched, so they are computed only around those few points.
 */
#include "gpu/runtime/chain.cuh"
#include "gpu/surf/fused_tile.cuh"
#include "gpu/surf/peaks.cuh"

namespace {

constexpr int32_t RIM = 2; /* a tile's outermost points are only neighbours */
constexpr int32_t MOST_PEAKS = (COLS - RIM) / 2 * ((CVP_DETECT_MOST_TILE_ROWS - RIM) / 2) * (CVP_SURF_MAX_LAYERS / 2);
constexpr int32_t STRIP = 4;  /* rows that a thread searches together */
constexpr int32_t SQUARE = 9; /* points around a peak in one layer */
constexpr int32_t PEAK_LANES = SQUARE + 1, PEAKS_PER_WARP = WARP / PEAK_LANES;

/* The highest octave has the first blocks, since they take longest. */
struct tiling {
    int32_t first_block[CVP_SURF_MAX_OCTAVES], across[CVP_SURF_MAX_OCTAVES];
};

/* A bit for each of STRIP rows from `top` on, and before `end`, in which column x has a maximum of its own layer. Rows
 * after `end` are read, but play no part. */
__device__ __forceinline__ uint32_t maxima_in_strip(const tile &in, int32_t layer, int32_t top, int32_t end,
                                                    int32_t x) {
    float centres[STRIP + 2], sides[STRIP + 2], highest[STRIP + 2];
#pragma unroll
    for (int32_t i = 0; i < STRIP + 2; i++) {
        const float *centre = in.response(layer, top + i - 1, x);
        centres[i] = *centre;
        sides[i] = fmaxf(centre[-1], centre[1]);
        highest[i] = fmaxf(sides[i], centres[i]);
    }
    uint32_t maxima = 0;
#pragma unroll
    for (int32_t i = 1; i <= STRIP; i++) {
        const float rival = fmaxf(sides[i], fmaxf(highest[i - 1], highest[i + 1]));
        maxima |= uint32_t((centres[i] > rival) & (centres[i] > in.job.settings.threshold)) << (i - 1);
    }
    return maxima & ((1u << min(end - top, STRIP)) - 1);
}

/* A peak is noted as its layer, row and column in the tile, five bits each. */
__device__ __forceinline__ void note_peaks(const tile &in, uint16_t *peaks, uint32_t *count) {
    const int32_t x = lane_id();
    for (int32_t layer = 1; layer <= in.job.settings.layers; layer++) {
        const range rows = in.rows_inside(search_border(layer)), columns = in.columns_inside(search_border(layer));
        if (x < max(columns.first, 1) || x >= min(columns.end, COLS - 1))
            continue;
        const int32_t end = min(rows.end, in.job.tile_rows - 1);
        const int32_t first = max(rows.first, 1) + threadIdx.x / WARP * STRIP;
        for (int32_t top = first; top < end; top += blockDim.x / WARP * STRIP) {
            for (uint32_t maxima = maxima_in_strip(in, layer, top, end, x); maxima != 0; maxima &= maxima - 1) {
                const int32_t y = top + __ffs(maxima) - 1;
                const float *centre = in.response(layer, y, x);
                const auto value = [&](int32_t p, int32_t q, int32_t r) {
                    return centre[r * in.layer_size() + q * COLS + p];
                };
                if ((!in.is_searched(layer - 1) || tops_layer(*centre, value, -1)) &&
                    (!in.is_searched(layer + 1) || tops_layer(*centre, value, 1)))
                    peaks[atomicAdd(count, 1u)] = uint16_t(layer << 10 | y << 5 | x);
            }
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

    /* A peak has one neighbouring layer to compute, or none; but two if a single layer is searched. */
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
    /* The last strip may reach beyond the last layer. */
    const size_t shared_bytes = (layers * job->tile_rows * COLS + cvp_max(staged, STRIP * COLS)) * sizeof(float);
    if (blocks > 0)
        launch_chained(chain, detect, blocks, job->threads, shared_bytes, *job, tiles);
}
