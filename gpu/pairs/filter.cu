/* The search for f32 L2, in which the matrix units only rule rows out. docs/kernels/pairs.md says why it is exact.
 *
 * One product of the rounded rows leaves each seeker a shortlist for each class of rows. A thread then sums the rows
 * that could change its seeker's outcome. It adds in the plain search's order, so it does not show in the result which
 * of the two took a row. */
#include "gpu/match/filter/bound.cuh"
#include "gpu/match/metrics.cuh"
#include "gpu/pairs/nearest_two.cuh"
#include "gpu/pairs/task.cuh"
#include "gpu/pairs/variants.h"
#include "gpu/runtime/shared_limit.cuh"

namespace {

constexpr int32_t MOST_WARPS = 4, SETTLING_THREADS = 128;
constexpr int32_t SHORTEST_LENGTH = 32;

/* The classes that a warp sums whole. That keeps a rare seeker from a block of the plain search, which would walk the
 * whole image for it while the card waits; for more seekers that block is cheaper. */
constexpr int32_t MOST_SCANS = CVP_ROW_CLASSES;

/* The threshold that every affinity reaches, also that of a row that is not finite. */
constexpr float ALL_MATTER = -INFINITY;

/* The epilogue. The four lanes that share a seeker each see one class. */
template <int32_t Seekers>
struct shortlister {
    static constexpr int32_t STEP_ROWS = 32, LANE_ROWS = STEP_ROWS / CVP_ROW_CLASSES, UNROLLED_STEPS = 1;

    cvp_shortlist lists[Seekers];

    __device__ shortlister() {
#pragma unroll
        for (int32_t i = 0; i < Seekers; i++)
            lists[i] = {{-INFINITY, -INFINITY}, {0, 0}, -INFINITY};
    }

    static __device__ void offer(cvp_shortlist &list, float affinity, int32_t row) {
        const bool is_first = affinity > list.affinity[0], is_kept = affinity > list.affinity[1];
        const int32_t lower_row = is_first ? list.row[0] : row;
        const float lower = fminf(affinity, list.affinity[0]);
        list.dropped = fmaxf(list.dropped, fminf(affinity, list.affinity[1]));
        list.row[1] = is_kept ? lower_row : list.row[1];
        list.affinity[1] = fmaxf(list.affinity[1], lower);
        list.row[0] = is_first ? row : list.row[0];
        list.affinity[0] = fmaxf(list.affinity[0], affinity);
    }

    __device__ __forceinline__ void take(int32_t position, const float (&sums)[Seekers][LANE_ROWS],
                                         const uint32_t (&terms)[LANE_ROWS]) {
#pragma unroll
        for (int32_t j = 0; j < LANE_ROWS; j++)
#pragma unroll
            for (int32_t i = 0; i < Seekers; i++)
                offer(lists[i], sums[i][j] + __uint_as_float(terms[j]), position + lane_row(j));
    }

    __device__ void end_tile(int32_t) const {}
};

/* The seekers take at most 128 registers. */
template <int32_t Length>
constexpr int32_t WARP_SEEKERS = Length <= 256 ? 32 : 16;

template <int32_t Length>
using half_product = product<f16_product, 2 * Length, WARP_SEEKERS<Length>>;

template <int32_t Length>
__global__ void __launch_bounds__(MOST_WARPS *WARP)
    make_shortlists(const __grid_constant__ cvp_pairs_batch batch, bool backward) {
#if CVP_HAS_MATRIX_UNITS
    extern __shared__ uint4 stages[];
    const cvp_pairs_filter &filter = batch.job.filter;
    if (blockIdx.x == 0 && threadIdx.x == 0)
        filter.left_over_counts[blockIdx.y] = 0;
    const search_task task(batch, backward);
    const int32_t block_first = blockIdx.x * (blockDim.x / WARP) * WARP_SEEKERS<Length>;
    if (block_first >= task.count)
        return;
    const int32_t first = block_first + threadIdx.x / WARP * WARP_SEEKERS<Length>;

    const cvp_input_rows rounded = {filter.rounded, filter.pitch};
    half_product<Length> warp;
    shortlister<half_product<Length>::LANE_QUERIES> found;
    task.load_seekers<2 * Length>(warp, rounded, filter.pitch, first);
    task.multiply(warp, stages, rounded, filter.pitch, filter.terms, found);
    cvp_shortlists *to = filter.shortlists + task.from.first_slot + first;
#pragma unroll
    for (int32_t i = 0; i < half_product<Length>::LANE_QUERIES; i++)
        if (first + lane_query(i) < task.count)
            to[lane_query(i)].of_class[lane_id() % CVP_ROW_CLASSES] = found.lists[i];
#else
    __trap();
#endif
}

/* As lane_row() deals them out. */
__device__ int32_t row_of_class(int32_t row_class, int32_t member) {
    return (member / 2 * CVP_ROW_CLASSES + row_class) * 2 + member % 2;
}

/* A key is a score above its row, so that rows may come in any order. */
using lowest_keys = lowest_two<uint64_t>;

__device__ uint64_t key_of(const cvp_pairs_job &job, const search_task &task, int32_t seeker, int32_t row) {
    const uint4 *a = reinterpret_cast<const uint4 *>(task.seeker(job.rows, seeker));
    const uint4 *b = reinterpret_cast<const uint4 *>(task.candidates(job.rows).data + row * job.rows.pitch);
    const int32_t vectors = (job.row_bytes + CVP_VECTOR_BYTES - 1) / CVP_VECTOR_BYTES;
    float sum = 0;
#pragma unroll 4
    for (int32_t vector = 0; vector < vectors; vector++)
        sum = add_vector<l2_f32>(sum, __ldg(a + vector), __ldg(b + vector));
    return uint64_t(l2_f32::score(sum)) << 32 | uint32_t(row);
}

/* The nearest two of the rows that have been summed for one seeker. */
class outcome {
  public:
    __device__ outcome(const query_bound &bound, double ratio, uint64_t cutoff)
        : bound(bound), ratio(ratio), cutoff(cutoff) {}

    /* A row may come again. */
    __device__ void add(uint64_t key) {
        if (key != keys.best)
            keys.offer(key, uint32_t(key));
    }

    __device__ cvp_nearest_two reported() const {
        return as_reported<l2_f32>({uint32_t(keys.best >> 32), uint32_t(keys.second >> 32), keys.row}, cutoff);
    }

    /* Every row that could change what the tests make of these two reaches this affinity. */
    __device__ float threshold() const {
        constexpr double ROOTS_ROUNDING = 1 + 0x1p-20;
        const cvp_nearest_two found = reported();
        const bool lacks_candidates = found.row[0] < 0 || (ratio < 1 && found.row[1] < 0);
        if (lacks_candidates)
            return ALL_MATTER;
        /* In nearest distances: a row within 1 / ratio could spoil a match, and one within ratio could make one. */
        double reach = 1;
        if (ratio < 1)
            reach = passes_ratio(found, ratio) ? 1 / ratio : ratio;
        const double nearest_sum = __uint_as_float(uint32_t(keys.best >> 32));
        const float farthest_sum = __double2float_ru(reach * reach * ROOTS_ROUNDING * nearest_sum);
        const float affinity = bound.threshold_below(__float_as_uint(farthest_sum));
        return affinity == GIVEN_UP ? ALL_MATTER : affinity;
    }

  private:
    const query_bound bound;
    const double ratio;
    const uint64_t cutoff;
    lowest_keys keys;
};

/* Takes the row of the highest affinity off the lists, if it is finite and reaches the threshold. Else gives -1. */
__device__ __forceinline__ int32_t take_best(cvp_shortlists &lists, float threshold) {
    float best = -INFINITY;
    int32_t row = -1;
#pragma unroll
    for (const cvp_shortlist &list : lists.of_class) {
        row = list.affinity[0] > best ? list.row[0] : row;
        best = fmaxf(best, list.affinity[0]);
    }
#pragma unroll
    for (cvp_shortlist &list : lists.of_class)
        if (list.row[0] == row)
            list = {{list.affinity[1], -INFINITY}, {list.row[1], list.row[1]}, list.dropped};
    return best >= threshold ? row : -1;
}

/* From all lanes. Each seeker gets every row of the classes whose bits its lane has set. */
__device__ void scan_classes(const cvp_pairs_job &job, const search_task &task, int32_t own_seeker,
                             uint32_t own_classes, outcome &own) {
#pragma unroll 1
    for (int32_t row_class = 0; row_class < CVP_ROW_CLASSES; row_class++) {
        for (uint32_t lanes = __ballot_sync(ALL_LANES, own_classes >> row_class & 1); lanes; lanes &= lanes - 1) {
            const int32_t seeker = own_seeker - lane_id() + __ffs(lanes) - 1;
            lowest_keys lowest;
            for (int32_t row = row_of_class(row_class, lane_id()); row < task.among.rows; row += WARP * CVP_ROW_CLASSES)
                lowest.offer(key_of(job, task, seeker, row), row);
            lowest = lowest.of_all_lanes();
            if (seeker == own_seeker) {
                own.add(lowest.best);
                own.add(lowest.second);
            }
        }
    }
}

__global__ void __launch_bounds__(SETTLING_THREADS)
    settle(const __grid_constant__ cvp_pairs_batch batch, bool backward, int32_t padded_length) {
    const cvp_pairs_job &job = batch.job;
    const cvp_pairs_filter &filter = job.filter;
    const search_task task(batch, backward);
    const int32_t seeker = blockIdx.x * SETTLING_THREADS + threadIdx.x;
    if (seeker - lane_id() >= task.count)
        return;
    const bool exists = seeker < task.count;
    const float term = filter.terms[first_term(task.from) + task.seeker_row(seeker)];
    outcome found(query_bound(*filter.scale, term, padded_length), backward ? job.ratio_back : job.ratio, job.cutoff);

    cvp_shortlists lists = filter.shortlists[task.from.first_slot + task.place(seeker)];
    float threshold = ALL_MATTER;
    for (int32_t row; (row = take_best(lists, threshold)) >= 0; threshold = found.threshold())
        found.add(key_of(job, task, seeker, row));

    uint32_t open_classes = 0;
#pragma unroll
    for (int32_t row_class = 0; row_class < CVP_ROW_CLASSES; row_class++)
        open_classes |= uint32_t(exists && lists.of_class[row_class].dropped >= threshold) << row_class;
    const bool scans = lanes_sum(__popc(open_classes)) <= MOST_SCANS;
    if (scans)
        scan_classes(job, task, seeker, open_classes, found);
    if (!exists)
        return;
    /* A scan that turns a failure into a match lowers the threshold, and brings more rows into question. */
    if (!open_classes || (scans && found.threshold() >= threshold))
        task.results(job)[seeker] = found.reported();
    else
        filter.left_over[task.from.first_slot + atomicAdd(filter.left_over_counts + blockIdx.y, 1)] = seeker;
}

struct length_class {
    void (*kernel)(cvp_pairs_batch, bool);
    int32_t length, warp_seekers, shared_bytes;
};

template <int32_t Length = SHORTEST_LENGTH>
length_class class_of(const cvp_pairs_job &job) {
    if constexpr (Length < CVP_LONGEST_PAIR_PRODUCT)
        if (job.row_bytes > Length * int32_t(sizeof(float)))
            return class_of<2 * Length>(job);
    return {make_shortlists<Length>, Length, WARP_SEEKERS<Length>, half_product<Length>::SHARED_BYTES};
}

} // namespace

cvp_status cvp_prepare_filtered_search(const cvp_pairs_job *job) {
    const length_class chosen = class_of(*job);
    return allow_shared_bytes(chosen.kernel, chosen.shared_bytes);
}

void cvp_launch_filtered_search(cudaStream_t stream, const cvp_pairs_batch *batch, bool backward, int32_t most_rows,
                                int32_t warps) {
    const length_class chosen = class_of(batch->job);
    const auto grid = [=](int32_t seekers) { return dim3(uint32_t(cvp_ceil_div(most_rows, seekers)), batch->count); };
    chosen.kernel<<<grid(warps * chosen.warp_seekers), warps * WARP, chosen.shared_bytes, stream>>>(*batch, backward);
    settle<<<grid(SETTLING_THREADS), SETTLING_THREADS, 0, stream>>>(*batch, backward, chosen.length);
}
