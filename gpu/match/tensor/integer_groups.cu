/* A few neighbours by Hamming or 8-bit L2, ranked by the warpgroups' products themselves. One kernel copies the
 * rows to panels and makes their terms. In the next, a block owns a group of queries and one slice of the train rows.
 */
#include <type_traits>

#include "gpu/match/launch.h"
#include "gpu/match/tensor/best_of_tiles.cuh"
#include "gpu/runtime/chain.cuh"
#include "gpu/runtime/shared_limit.cuh"

namespace {

constexpr int32_t COPY_THREADS = 256, ROW_LANES = LINE_BYTES / CVP_VECTOR_BYTES;

static_assert(byte_metric::MOST_PER_BYTE * CVP_NUMBERED_BYTES < NO_KEY >> NUMBER_BITS);

int32_t number_bits_of(const cvp_match_job &job) {
    return cvp_leaves_no_number(job.metric, job.row_bytes) ? 0 : NUMBER_BITS;
}

/* The queries, in whole blocks, and then the train rows, in whole tiles. */
struct panel_copies {
    int32_t number_bits, pitch, query_rows, train_rows;
    uint8_t *rows;
    int32_t *terms;

    panel_copies(const cvp_match_job &job, void *scratch)
        : number_bits(number_bits_of(job)), pitch(int32_t(cvp_round_up(job.row_bytes, LINE_BYTES))),
          query_rows(int32_t(cvp_round_up(job.queries, panel_product::QUERIES))),
          train_rows(int32_t(cvp_round_up(job.train_rows, CVP_TILE_ROWS))), rows(static_cast<uint8_t *>(scratch)),
          terms(scratch ? reinterpret_cast<int32_t *>(rows + count() * pitch) : nullptr) {}

    int64_t count() const {
        return int64_t(query_rows) + train_rows;
    }
};

/* The `left` bytes from any address on, up to a vector's worth, and then zeros. */
__device__ uint4 vector_at(const uint8_t *from, int32_t left) {
    if (left >= CVP_VECTOR_BYTES && reinterpret_cast<uintptr_t>(from) % CVP_VECTOR_BYTES == 0)
        return *reinterpret_cast<const uint4 *>(from);
    uint32_t words[4] = {};
#pragma unroll
    for (int32_t i = 0; i < CVP_VECTOR_BYTES; i++)
        words[i / 4] |= uint32_t(from[min(i, left - 1)]) * (i < left) << i % 4 * 8;
    return {words[0], words[1], words[2], words[3]};
}

template <typename Metric>
__global__ void __launch_bounds__(COPY_THREADS)
    copy_to_panels(const __grid_constant__ cvp_match_job job, panel_copies to, uint32_t *arrivals) {
    admit_next_kernel();
    clear_arrivals(arrivals, job.queries);
    const int64_t row = int64_t(blockIdx.x) * (COPY_THREADS / ROW_LANES) + threadIdx.x / ROW_LANES;
    const bool is_query = row < to.query_rows;
    const int64_t own = is_query ? row : row - to.query_rows;
    const bool exists = own < (is_query ? job.queries : job.train_rows);
    const cvp_input_rows from = is_query ? job.query : job.train;
    uint32_t norm = 0;
    for (int32_t byte = threadIdx.x % ROW_LANES * CVP_VECTOR_BYTES; byte < to.pitch; byte += LINE_BYTES) {
        uint4 words = {0, 0, 0, 0};
        if (exists && byte < job.row_bytes)
            words = vector_at(from.data + own * from.pitch + byte, job.row_bytes - byte);
        *reinterpret_cast<uint4 *>(to.rows + panel_offset(row, byte, to.pitch)) = words;
        norm += Metric::norm(words.x) + Metric::norm(words.y) + Metric::norm(words.z) + Metric::norm(words.w);
    }
    norm = lanes_sum<ROW_LANES>(norm);
    if (threadIdx.x % ROW_LANES == 0)
        to.terms[row] = exists ? tile_term(norm, row, to.number_bits) : NO_KEY;
}

template <typename Instruction, int32_t Count, int32_t NumberBits>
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
    /* The branch before the second key only pays where products cost as little as Hamming's. */
    constexpr int32_t EAGER = std::is_same_v<Instruction, bit_group_product> && Count == 2 ? 1 : 2;
    best_of_tiles<Count, NumberBits, EAGER> epilogue(
        {job, lists, first + int32_t(threadIdx.x / WARP) * panel_product::WARP_QUERIES, slice}, from.terms);
    product.start(rows);
    join_chain();
    product.run<Instruction>(panels, rows, epilogue);
#endif
}

template <int32_t Count = 2>
auto ranker_for(const cvp_match_job &job) {
    if constexpr (Count < CVP_GROUP_RANKED)
        if (job.keep > Count)
            return ranker_for<Count + 1>(job);
    if (job.metric == CVP_HAMMING)
        return &rank_by_groups<bit_group_product, Count, NUMBER_BITS>;
    return number_bits_of(job) > 0 ? &rank_by_groups<u8_group_product, Count, NUMBER_BITS>
                                   : &rank_by_groups<u8_group_product, Count, 0>;
}

} // namespace

cvp_status cvp_prepare_integer_groups(const cvp_gpu_limits *limits, const cvp_match_job *job, cvp_tensor_grid *grid) {
    *grid = {panel_product::QUERIES, limits->multiprocessors};
    return allow_shared_bytes(ranker_for(*job), panel_product::SHARED_BYTES);
}

int64_t cvp_integer_groups_bytes(const cvp_match_job *job) {
    const panel_copies copies(*job, nullptr);
    return copies.count() * (copies.pitch + int64_t(sizeof *copies.terms));
}

void cvp_launch_integer_groups(cvp_chain chain, const cvp_match_job *job, void *scratch, cvp_match_lists lists) {
    const panel_copies copies(*job, scratch);
    const auto copy = job->metric == CVP_HAMMING ? copy_to_panels<bit_metric> : copy_to_panels<byte_metric>;
    copy<<<uint32_t(copies.count() / (COPY_THREADS / ROW_LANES)), COPY_THREADS, 0, chain.stream>>>(*job, copies,
                                                                                                   lists.arrivals);
    launch_chained(chain, ranker_for(*job), dim3(copies.query_rows / panel_product::QUERIES, lists.slices),
                   panel_product::THREADS, panel_product::SHARED_BYTES, *job, lists, copies);
}
