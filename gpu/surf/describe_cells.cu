/* A warp turns a patch into a descriptor. Two lanes serve each of the 16 cells: the even one sums dx, the odd one dy.
 */
#include "gpu/runtime/chain.cuh"
#include "gpu/surf/patch_fast.cuh"

namespace {

constexpr int32_t CELL = 5;
constexpr uint32_t NAN_BITS = 0x7fc00000u;

template <int32_t LENGTH>
struct alignas(16) descriptor_storage {
    double squares[LENGTH];
    fast_terms terms;
    float patch[SIDE * SIDE];
};

/* The lane's cell, and the weights of its rows and columns. */
struct cell_place {
    int32_t top, left;
    float row_weights[CELL], column_weights[CELL];
};

__device__ void load_patch(const uint8_t *from, float *patch) {
#pragma unroll
    for (int32_t first = 0; first < SIDE * SIDE; first += WARP)
        if (first + lane_id() < SIDE * SIDE)
            patch[first + lane_id()] = from[first + lane_id()];
}

/* Gives a sum and a sum of magnitudes; for 128 values, one such pair for each sign of the other gradient. */
template <int32_t SUMS>
__device__ void sum_cell(const float *patch, const cell_place &cell, float (&sums)[SUMS]) {
    const float sign = lane_id() % 2 ? -1.0f : 1.0f;
#pragma unroll
    for (int32_t r = 0; r < CELL; r++)
#pragma unroll
        for (int32_t c = 0; c < CELL; c++) {
            const float *at = patch + (cell.top + r) * SIDE + cell.left + c;
            /* Small whole numbers, so exact in any order. */
            const float falling = at[SIDE + 1] - at[0], rising = at[1] - at[SIDE];
            const float own =
                __fmul_rn(falling + sign * rising, __fmul_rn(cell.row_weights[r], cell.column_weights[c]));
            const auto add_to = [&](int32_t pair) {
                sums[pair] = __fadd_rn(sums[pair], own);
                sums[pair + 1] = __fadd_rn(sums[pair + 1], fabsf(own));
            };
            if (SUMS == 2 || falling - sign * rising >= 0)
                add_to(0);
            else
                add_to(SUMS - 2);
        }
}

template <int32_t LENGTH>
__device__ int32_t place_of(int32_t sum) {
    const int32_t lane = lane_id();
    return LENGTH == 64 ? lane / 2 * 4 + lane % 2 + 2 * sum : lane * 4 + sum;
}

template <int32_t LENGTH>
__device__ void write_descriptor(descriptor_storage<LENGTH> &storage, const cell_place &cell, float *descriptor) {
    constexpr int32_t SUMS = LENGTH / WARP;
    float sums[SUMS] = {};
    sum_cell(storage.patch, cell, sums);
#pragma unroll
    for (int32_t i = 0; i < SUMS; i++)
        storage.squares[place_of<LENGTH>(i)] = __fmul_rn(sums[i], sums[i]);
    __syncwarp();
    double total = 0;
#pragma unroll 16
    for (int32_t i = 0; i < LENGTH; i++)
        total += storage.squares[i];
    const float factor = float(1 / (sqrt(total) + 0x1p-23));
#pragma unroll
    for (int32_t i = 0; i < SUMS; i++)
        descriptor[place_of<LENGTH>(i)] = __fmul_rn(sums[i], factor);
}

template <int32_t LENGTH>
__global__ void __launch_bounds__(CVP_DESCRIBE_MOST_THREADS, RESIDENT_BLOCKS)
    describe(const __grid_constant__ cvp_patch_job job, const __grid_constant__ cvp_gradient_weights weights,
             const __grid_constant__ cvp_mat descriptors) {
    descriptor_storage<LENGTH> &storage = warp_storage<descriptor_storage<LENGTH>>();
    cell_place cell = {lane_id() / 8 * CELL, lane_id() / 2 % 4 * CELL, {}, {}};
#pragma unroll
    for (int32_t i = 0; i < CELL; i++) {
        cell.row_weights[i] = weights.along[cell.top + i];
        cell.column_weights[i] = weights.along[cell.left + i];
    }
    join_chain();
    const int32_t length = length_of(job.keypoints);
    for (int64_t index = warp_in_grid(); index < descriptors.rows; index += warps_in_grid()) {
        float *descriptor = row_of<float>(descriptors, index);
        const cvp_window window = index < length ? job.windows[index] : cvp_window{};
        if (window.side == 0) {
#pragma unroll
            for (int32_t first = 0; first < LENGTH; first += WARP)
                descriptor[first + lane_id()] = __uint_as_float(NAN_BITS);
            continue;
        }
        if (job.patches)
            load_patch(job.patches + index * CVP_PATCH_BYTES, storage.patch);
        else
            sample_fast(job.image, window, storage.terms, storage.patch);
        __syncwarp();
        write_descriptor(storage, cell, descriptor);
    }
}

template <int32_t LENGTH>
void launch(cvp_chain chain, cvp_describe_grid grid, const cvp_patch_job &job, const cvp_gradient_weights &weights,
            const cvp_mat &descriptors) {
    const size_t shared_bytes = grid.warps * sizeof(descriptor_storage<LENGTH>);
    launch_chained(chain, describe<LENGTH>, grid.blocks, grid.warps * WARP, shared_bytes, job, weights, descriptors);
}

} // namespace

void cvp_launch_descriptors(cvp_chain chain, cvp_describe_grid grid, const cvp_patch_job *job,
                            const cvp_gradient_weights *weights, const cvp_mat *descriptors) {
    (descriptors->cols == 64 ? launch<64> : launch<128>)(chain, grid, *job, *weights, *descriptors);
}
