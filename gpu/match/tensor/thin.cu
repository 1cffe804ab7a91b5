/* Hamming for small problems, and for a few queries among very many rows. A block owns 16 queries and one
 * slice, and its warps load different rows straight into the product's operands. The distance is the bits of q and not
 * t, plus those of t and not q, so no norms are needed. */
#include "gpu/match/images.cuh"
#include "gpu/match/launch.h"
#include "gpu/match/tensor/keys.cuh"
#include "gpu/runtime/chain.cuh"

namespace {

constexpr int32_t WARPS = CVP_THIN_STEP_ROWS / 64, LOADS = 8, PART_BYTES = 32;

/* A key is a distance above a row of the slice. */
constexpr int32_t ROW_BITS = 22;
static_assert(CVP_THIN_SLICE_ROWS + CVP_THIN_STEP_ROWS <= 1 << ROW_BITS && 8 * CVP_THIN_BYTES < 1023);

struct lowest_keys {
    uint32_t best = UINT32_MAX, second = UINT32_MAX;

    __device__ void offer(uint32_t low, uint32_t high) {
        second = min(min(second, high), max(best, low));
        best = min(best, low);
    }

    template <int32_t Lanes>
    __device__ void merge_lanes() {
#pragma unroll
        for (int32_t step = 1; step < Lanes; step *= 2)
            offer(__shfl_xor_sync(ALL_LANES, best, step), __shfl_xor_sync(ALL_LANES, second, step));
    }
};

__device__ int32_t own_query(const cvp_match_job &job, int32_t i) {
    return min(int32_t(blockIdx.x) * CVP_THIN_QUERIES + lane_query(i), job.queries - 1);
}

/* Four lanes share a part of a row. Any order of its words will do, since both operands have the same. */
__device__ uint2 own_words(const cvp_match_job &job, cvp_input_rows rows, int32_t row, int32_t part) {
    const int32_t offset = part * PART_BYTES + lane_id() % 4 * 8;
    const bool exists = offset / CVP_VECTOR_BYTES * CVP_VECTOR_BYTES < job.row_bytes;
    return exists ? *reinterpret_cast<const uint2 *>(rows.data + row * rows.pitch + offset) : uint2{0, 0};
}

template <int32_t Parts, bool Masked>
__device__ void rank_rows(const cvp_match_job &job, int32_t begin, int32_t rows, lowest_keys (&lowest)[2]) {
    uint32_t set[Parts][4], clear[Parts][4];
#pragma unroll
    for (int32_t part = 0; part < Parts; part++) {
#pragma unroll
        for (int32_t i = 0; i < 2; i++) {
            const uint2 words = own_words(job, job.query, own_query(job, i), part);
            set[part][i] = words.x, set[part][i + 2] = words.y;
            clear[part][i] = ~words.x, clear[part][i + 2] = ~words.y;
        }
    }
    for (int32_t first = threadIdx.x / WARP * 8 * LOADS; first < rows; first += CVP_THIN_STEP_ROWS) {
        uint2 words[LOADS][Parts];
#pragma unroll
        for (int32_t load = 0; load < LOADS * Parts; load++) {
            const int32_t row = min(first + load / Parts * 8 + lane_id() / 4, rows - 1);
            words[load / Parts][load % Parts] = own_words(job, job.train, begin + row, load % Parts);
        }
#pragma unroll
        for (int32_t load = 0; load < LOADS; load++) {
            int32_t distances[4] = {};
#pragma unroll
            for (int32_t part = 0; part < Parts; part++) {
                bit_product::add(distances, set[part], ~words[load][part].x, ~words[load][part].y);
                bit_product::add(distances, clear[part], words[load][part].x, words[load][part].y);
            }
#pragma unroll
            for (int32_t own = 0; own < 4; own++) {
                const int32_t row = first + load * 8 + lane_row(own % 2);
                uint32_t key = row < rows ? (uint32_t(distances[own]) << ROW_BITS) + row : UINT32_MAX;
                if (Masked && key < lowest[own / 2].second &&
                    !mask_column(job.images, begin + row).allows(own_query(job, own / 2)))
                    key = UINT32_MAX;
                lowest[own / 2].offer(key, UINT32_MAX);
            }
        }
    }
}

template <int32_t Parts, bool Masked>
__global__ void __launch_bounds__(WARPS *WARP, CVP_THIN_BLOCKS)
    rank_thinly(const __grid_constant__ cvp_match_job job, const __grid_constant__ cvp_match_lists lists) {
    if (BIT_PRODUCTS_COMPILED) {
        static_assert(WARPS == CVP_THIN_QUERIES, "a warp merges a query");
        __shared__ uint2 found[CVP_THIN_QUERIES][WARPS];
        admit_next_kernel();
        const int32_t slice = blockIdx.y, warp = threadIdx.x / WARP;
        const auto start_of = [&](int64_t number) { return int32_t(job.train_rows * number / lists.slices); };
        const int32_t begin = start_of(slice);
        lowest_keys lowest[2];
        rank_rows<Parts, Masked>(job, begin, start_of(slice + 1) - begin, lowest);
#pragma unroll
        for (int32_t i = 0; i < 2; i++) {
            lowest[i].merge_lanes<4>();
            if (lane_id() % 4 == 0)
                found[lane_query(i)][warp] = {lowest[i].best, lowest[i].second};
        }
        __syncthreads();

        lowest_keys all = {found[warp][lane_id() % WARPS].x, found[warp][lane_id() % WARPS].y};
        all.merge_lanes<WARPS>();
        const sink_site site = {job, lists, int32_t(blockIdx.x * CVP_THIN_QUERIES + warp), slice};
        for (int32_t slot = lane_id(); slot < slots_to_deliver(site) && site.query < job.queries; slot += WARP) {
            const uint32_t key = slot == 0 ? all.best : slot == 1 ? all.second : UINT32_MAX;
            deliver_slot(site, slot,
                         key == UINT32_MAX ? NO_NEIGHBOUR : rank_of(key >> ROW_BITS, begin + key % (1 << ROW_BITS)));
        }
    }
}

template <bool Masked>
auto kernel_for(const cvp_match_job &job) {
    return job.row_bytes <= PART_BYTES ? rank_thinly<1, Masked> : rank_thinly<CVP_THIN_BYTES / PART_BYTES, Masked>;
}

} // namespace

void cvp_launch_thin(cudaStream_t stream, const cvp_match_job *job, cvp_match_lists lists) {
    const auto kernel = job->images.masked ? kernel_for<true>(*job) : kernel_for<false>(*job);
    const dim3 grid(uint32_t(cvp_ceil_div(job->queries, CVP_THIN_QUERIES)), lists.slices);
    kernel<<<grid, WARPS * WARP, 0, stream>>>(*job, lists);
}
