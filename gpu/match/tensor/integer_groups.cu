/* One or two neighbours by Hamming or 8-bit L2, ranked by the warpgroups' products themselves. One kernel copies the
 * rows to panels and makes their terms. In the next, a block owns a group of queries and one slice of the train rows.
 */
#include "gpu/match/launch.h"
#include "gpu/match/tensor/keys.cuh"
#include "gpu/match/tensor/panels.cuh"
#include "gpu/runtime/chain.cuh"

namespace {

constexpr int32_t COPY_THREADS = 256, ROW_LANES = LINE_BYTES / CVP_VECTOR_BYTES;

/* A key is |t| - 2 q.t above the row's number among those that its lane sees of the tile. */
constexpr int32_t NUMBER_BITS = 5, NO_KEY = INT32_MAX;
static_assert(1 << NUMBER_BITS == TILE_LANE_ROWS &&
              byte_metric::MOST_PER_BYTE * CVP_RESIDENT_LENGTH < NO_KEY >> NUMBER_BITS);

/* The queries, in whole blocks, and then the train rows, in whole tiles. */
struct panel_copies {
    int32_t pitch, query_rows, train_rows;
    uint8_t *rows;
    int32_t *terms;

    panel_copies(const cvp_match_job &job, void *scratch)
        : pitch(int32_t(cvp_round_up(job.row_bytes, LINE_BYTES))),
          query_rows(int32_t(cvp_round_up(job.queries, panel_product::QUERIES))),
          train_rows(int32_t(cvp_round_up(job.train_rows, CVP_TILE_ROWS))), rows(static_cast<uint8_t *>(scratch)),
          terms(scratch ? reinterpret_cast<int32_t *>(rows + count() * pitch) : nullptr) {}

    int64_t count() const {
        return int64_t(query_rows) + train_rows;
    }
};

template <typename Metric>
__global__ void __launch_bounds__(COPY_THREADS)
    copy_to_panels(const __grid_constant__ cvp_match_job job, panel_copies to) {
    admit_next_kernel();
    const int64_t row = int64_t(blockIdx.x) * (COPY_THREADS / ROW_LANES) + threadIdx.x / ROW_LANES;
    const bool is_query = row < to.query_rows;
    const int64_t own = is_query ? row : row - to.query_rows;
    const bool exists = own < (is_query ? job.queries : job.train_rows);
    const cvp_input_rows from = is_query ? job.query : job.train;
    uint32_t norm = 0;
    for (int32_t byte = threadIdx.x % ROW_LANES * CVP_VECTOR_BYTES; byte < to.pitch; byte += LINE_BYTES) {
        uint4 words = {0, 0, 0, 0};
        if (exists && byte < job.row_bytes)
            words = *reinterpret_cast<const uint4 *>(from.data + own * from.pitch + byte);
        *reinterpret_cast<uint4 *>(to.rows + panel_offset(row, byte, to.pitch)) = words;
        norm += Metric::norm(words.x) + Metric::norm(words.y) + Metric::norm(words.z) + Metric::norm(words.w);
    }
    norm = lanes_sum<ROW_LANES>(norm);
    if (threadIdx.x % ROW_LANES == 0)
        to.terms[row] = exists ? int32_t(norm << NUMBER_BITS) + int32_t(row % CVP_TILE_ROWS / 8 * 2 + row % 2) : NO_KEY;
}

#if CVP_HAS_WARPGROUPS
constexpr int32_t NUMBER_MASK = TILE_LANE_ROWS - 1;

/* A key, and the position of its tile. */
struct tile_key {
    int32_t key = NO_KEY, position = 0;

    /* Of equal distances the earlier tile wins. */
    __device__ bool yields_to(int32_t later_key) const {
        return (later_key | NUMBER_MASK) < key;
    }

    __device__ ranked neighbour(int32_t query_term) const {
        const uint32_t score = uint32_t((key >> NUMBER_BITS) + (query_term >> NUMBER_BITS));
        return key == NO_KEY ? NO_NEIGHBOUR : rank_of(score, position + lane_row(key & NUMBER_MASK));
    }
};

struct best_of_tiles {
    sink_site first; /* of the warp's first query */
    const int32_t *query_terms;
    tile_key best[TILE_LANE_QUERIES], second[TILE_LANE_QUERIES];

    __device__ void start() const {}

    __device__ __forceinline__ void take_tile(int32_t position, int32_t (&tile)[GROUP_SUMS], tile_terms terms) {
#pragma unroll
        for (int32_t i = 0; i < TILE_LANE_QUERIES; i++) {
            int32_t keys[TILE_LANE_ROWS];
#pragma unroll
            for (int32_t j = 0; j < TILE_LANE_ROWS; j++)
                keys[j] = tile[tile_sum(i, j)] =
                    int32_t(terms[j] - (uint32_t(tile[tile_sum(i, j)]) << (NUMBER_BITS + 1)));
            const lowest_two_keys found = lowest_two_of(keys[TILE_LANE_ROWS - 1], keys, TILE_LANE_ROWS - 1);
            const bool is_best = best[i].yields_to(found.lowest);
            const tile_key rival = is_best ? best[i] : second[i];
            const int32_t challenger = is_best ? found.next : found.lowest;
            second[i] = rival.yields_to(challenger) ? tile_key{challenger, position} : rival;
            best[i] = is_best ? tile_key{found.lowest, position} : best[i];
        }
    }

    __device__ void finish() const {
#pragma unroll
        for (int32_t i = 0; i < TILE_LANE_QUERIES; i++) {
            const sink_site site = {first.job, first.lists, first.query + lane_query(i), first.slice};
            ranked nearest = best[i].neighbour(query_terms[site.query]),
                   next = second[i].neighbour(query_terms[site.query]);
            merge_lanes(nearest, next);
            if (lane_id() % 4 == 0 && site.query < site.job.queries)
                deliver_pair(site, nearest, next);
        }
    }
};
#endif

template <typename Instruction>
__global__ void __launch_bounds__(panel_product::THREADS, 1)
    rank_by_groups(const __grid_constant__ cvp_match_job job, const __grid_constant__ cvp_match_lists lists,
                   const panel_copies from) {
#if CVP_HAS_WARPGROUPS
    extern __shared__ uint4 panels[];
    __shared__ panel_product product;
    const int32_t first = blockIdx.x * panel_product::QUERIES, slice = blockIdx.y;
    const panel_rows rows = {from.rows + int64_t(first) * from.pitch,
                             from.rows + int64_t(from.query_rows) * from.pitch,
                             from.terms + from.query_rows,
                             job.queries - first,
                             job.row_bytes,
                             slice_start(from.train_rows, slice, gridDim.y),
                             slice_start(from.train_rows, slice + 1, gridDim.y)};
    best_of_tiles epilogue = {
        {job, lists, first + int32_t(threadIdx.x / WARP) * panel_product::WARP_QUERIES, slice}, from.terms, {}, {}};
    product.start(rows);
    join_chain();
    product.run<Instruction>(panels, rows, epilogue);
#endif
}

auto ranker_for(const cvp_match_job &job) {
    return job.metric == CVP_HAMMING ? rank_by_groups<bit_group_product> : rank_by_groups<u8_group_product>;
}

} // namespace

cvp_status cvp_prepare_integer_groups(const cvp_gpu_limits *limits, const cvp_match_job *job, cvp_tensor_grid *grid) {
    *grid = {panel_product::QUERIES, limits->multiprocessors};
    return cvp_cuda_status(cudaFuncSetAttribute(ranker_for(*job), cudaFuncAttributeMaxDynamicSharedMemorySize,
                                                panel_product::SHARED_BYTES),
                           "raising the tensor kernel's shared memory limit");
}

int64_t cvp_integer_groups_bytes(const cvp_match_job *job) {
    const panel_copies copies(*job, nullptr);
    return copies.count() * (copies.pitch + int64_t(sizeof *copies.terms));
}

void cvp_launch_integer_groups(cvp_chain chain, const cvp_match_job *job, void *scratch, cvp_match_lists lists) {
    const panel_copies copies(*job, scratch);
    const auto copy = job->metric == CVP_HAMMING ? copy_to_panels<bit_metric> : copy_to_panels<byte_metric>;
    copy<<<uint32_t(copies.count() / (COPY_THREADS / ROW_LANES)), COPY_THREADS, 0, chain.stream>>>(*job, copies);
    launch_chained(chain, ranker_for(*job), dim3(copies.query_rows / panel_product::QUERIES, lists.slices),
                   panel_product::THREADS, panel_product::SHARED_BYTES, *job, lists, copies);
}
