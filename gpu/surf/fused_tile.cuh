/* A block's tile of every searched layer, and how it is filled with responses. */
#ifndef GPU_SURF_FUSED_TILE_CUH
#define GPU_SURF_FUSED_TILE_CUH

#include "gpu/common/warp.cuh"
#include "gpu/surf/hessian.cuh"

namespace {

constexpr int32_t COLS = CVP_DETECT_TILE_COLS;
/* With up to this many layers, octave 0 reads a copy of its part of the integral, at offsets known when compiling. */
constexpr int32_t MOST_STAGED_LAYERS = 3;
constexpr int32_t STAGED_PITCH = 2 * WARP + 3; /* 3 x 3 neighbours fall in different banks */
constexpr int32_t STAGED_AT_ONCE = 8;          /* rows whose loads are in flight together */
static_assert(COLS == WARP && STAGED_PITCH >= COLS + filter_side(0, MOST_STAGED_LAYERS + 1));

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

/* Only points whose filter lies inside the image get a response. */
__device__ __forceinline__ void fill_layers(const tile &in) {
    int32_t turn = warp_in_block();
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

} // namespace

#endif
