// A warp streams a slice of one query's products past a sorted list, which few of them enter. A second warp merges the
// slices' lists and measures the chosen rows directly, because the expansion is too coarse to report.
#include "selection.hpp"

namespace {

constexpr int32_t WARP = 32, THREADS = 256, WARPS = THREADS / WARP;
constexpr uint32_t ALL_LANES = ~0u;
constexpr uint64_t NO_KEY = ~uint64_t{0};

__device__ int32_t lane() {
    return threadIdx.x % WARP;
}

__device__ int64_t warp_in_grid() {
    return int64_t{blockIdx.x} * WARPS + threadIdx.x / WARP;
}

template <typename T>
__device__ T warp_sum(T value) {
    for (int32_t step = WARP / 2; step > 0; step /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, step);
    return value;
}

template <typename T>
__device__ T *row_of(const cvp_mat &mat, int64_t row) {
    return reinterpret_cast<T *>(static_cast<uint8_t *>(mat.data) + row * mat.pitch);
}

// Floats that are not negative order as their bits do.
__device__ uint64_t key_of(float distance, int32_t row) {
    return uint64_t{__float_as_uint(distance)} << 32 | uint32_t(row);
}

// Cancellation can leave less than 0. NaN stays NaN.
__device__ float expanded(float query_norm, float train_norm, float product) {
    const float square = query_norm + train_norm + product;
    return square < 0 ? 0 : square;
}

// The least `slots` keys seen so far, in order, one to a lane.
struct warp_list {
    int32_t slots;
    uint64_t mine = NO_KEY, bar;

    __device__ explicit warp_list(int32_t length) : slots(length), bar(length > 0 ? NO_KEY : 0) {}

    // Every lane offers a key, or NO_KEY.
    __device__ void offer(uint64_t key) {
        while (const uint32_t entering = __ballot_sync(ALL_LANES, key < bar)) {
            const int32_t source = __ffs(entering) - 1;
            const uint64_t entrant = __shfl_sync(ALL_LANES, key, source), before = __shfl_up_sync(ALL_LANES, mine, 1);
            if (lane() == source)
                key = NO_KEY;
            if (entrant < mine)
                mine = lane() > 0 && entrant < before ? before : entrant;
            bar = __shfl_sync(ALL_LANES, mine, slots - 1);
        }
    }
};

__global__ void square_norms(matching m) {
    const bool is_query = warp_in_grid() < m.query.rows;
    const int64_t row = is_query ? warp_in_grid() : warp_in_grid() - m.query.rows;
    if (!is_query && row >= m.train.rows)
        return;
    const float *values = is_query ? row_of<float>(m.query, row) : row_of<float>(m.train, row);
    float sum = 0;
#pragma unroll 4
    for (int32_t i = lane(); i < int32_t(m.query.cols); i += WARP)
        sum += values[i] * values[i];
    sum = warp_sum(sum);
    if (lane() == 0)
        (is_query ? m.query_norms : m.train_norms)[row] = sum;
}

__global__ void select_in_slices(matching m, int64_t first, int32_t batch) {
    const int32_t list_index = int32_t(warp_in_grid()), query = list_index / m.slices;
    if (query >= batch)
        return;
    const int32_t begin = list_index % m.slices * SLICE_ROWS, end = min(begin + SLICE_ROWS, int32_t(m.train.rows));
    const float *products = m.products + query * m.product_step;
    const float query_norm = m.query_norms[first + query];
    warp_list list(m.slots);
    int32_t count = 0;
    for (int32_t start = begin; start < end; start += 4 * WARP) {
        const int32_t row = start + 4 * lane();
        uint64_t keys[4] = {NO_KEY, NO_KEY, NO_KEY, NO_KEY};
        bool enters = false;
        if (row < end) {
            const float4 p = __ldcs(reinterpret_cast<const float4 *>(products + row));
            const float4 n = *reinterpret_cast<const float4 *>(m.train_norms + row);
            const float squares[4] = {expanded(query_norm, n.x, p.x), expanded(query_norm, n.y, p.y),
                                      expanded(query_norm, n.z, p.z), expanded(query_norm, n.w, p.w)};
#pragma unroll
            for (int32_t i = 0; i < 4; i++) {
                const bool matches = row + i < end && squares[i] <= m.largest_square;
                keys[i] = matches ? key_of(squares[i], row + i) : NO_KEY;
                count += matches;
                enters |= keys[i] < list.bar;
            }
        }
        if (__any_sync(ALL_LANES, enters)) {
#pragma unroll
            for (int32_t i = 0; i < 4; i++)
                list.offer(keys[i]);
        }
    }
    count = warp_sum(count);
    if (lane() == 0)
        m.counts[list_index] = count;
    if (lane() < m.slots)
        m.lists[int64_t{list_index} * m.slots + lane()] = list.mine;
}

__device__ float direct_square(const matching &m, int64_t query, int32_t row) {
    const float *a = row_of<float>(m.query, query), *b = row_of<float>(m.train, row);
    float sum = 0;
    for (int32_t i = lane(); i < int32_t(m.query.cols); i += WARP)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return warp_sum(sum);
}

__global__ void merge_and_measure(matching m, int64_t first, int32_t batch) {
    const int64_t in_batch = warp_in_grid(), query = first + in_batch;
    if (in_batch >= batch)
        return;
    warp_list chosen(m.slots), measured(m.slots);
    const int32_t keys = m.slices * m.slots;
    for (int32_t start = 0; start < keys; start += WARP)
        chosen.offer(start + lane() < keys ? m.lists[in_batch * keys + start + lane()] : NO_KEY);
    int32_t count = 0;
    for (int32_t slice = lane(); slice < m.slices; slice += WARP)
        count += m.counts[in_batch * m.slices + slice];
    count = warp_sum(count);

    int32_t kept = 0;
    bool dropped = false;
    for (int32_t slot = 0; slot < m.slots; slot++) {
        const uint64_t key = __shfl_sync(ALL_LANES, chosen.mine, slot);
        if (key == NO_KEY)
            break;
        const float square = direct_square(m, query, int32_t(key));
        const bool matches = square <= m.largest_square;
        measured.offer(matches && lane() == 0 ? key_of(sqrtf(square), int32_t(key)) : NO_KEY);
        kept += matches;
        dropped |= !matches;
    }

    // If a chosen row proves to be beyond the limit, the rows that were not chosen count as beyond it too.
    if (m.count.data && lane() == 0)
        *row_of<int32_t>(m.count, query) = dropped ? kept : count;
    if (lane() >= m.slots)
        return;
    const bool filled = measured.mine != NO_KEY;
    row_of<int32_t>(m.index, query)[lane()] = filled ? int32_t(measured.mine) : -1;
    row_of<float>(m.distance, query)[lane()] = filled ? __uint_as_float(uint32_t(measured.mine >> 32)) : INFINITY;
    if (m.image.data)
        row_of<int32_t>(m.image, query)[lane()] = filled ? 0 : -1;
}

constexpr int32_t ROOTS_PER_THREAD = 4;

__global__ void take_roots(matching m, int64_t first) {
    float *products = m.products + blockIdx.y * m.product_step;
    const float query_norm = m.query_norms[first + blockIdx.y];
    const int64_t start = int64_t{blockIdx.x} * THREADS * ROOTS_PER_THREAD + threadIdx.x;
    // All loads come before the first store, which the compiler must otherwise assume to change them.
    float squares[ROOTS_PER_THREAD] = {};
    for (int32_t i = 0; i < ROOTS_PER_THREAD; i++)
        if (const int64_t row = start + i * THREADS; row < m.train.rows)
            squares[i] = expanded(query_norm, m.train_norms[row], products[row]);
    for (int32_t i = 0; i < ROOTS_PER_THREAD; i++)
        if (const int64_t row = start + i * THREADS; row < m.train.rows)
            products[row] = sqrtf(squares[i]);
}

uint32_t blocks_for(int64_t warps) {
    return uint32_t(ceil_div(warps, WARPS));
}

} // namespace

cvp_status launch_norms(cudaStream_t stream, const matching &m) {
    square_norms<<<blocks_for(m.query.rows + m.train.rows), THREADS, 0, stream>>>(m);
    return cuda_status(cudaGetLastError(), "taking the norms");
}

cvp_status launch_selection(cudaStream_t stream, const matching &m, int64_t first, int32_t batch) {
    select_in_slices<<<blocks_for(int64_t{batch} * m.slices), THREADS, 0, stream>>>(m, first, batch);
    merge_and_measure<<<blocks_for(batch), THREADS, 0, stream>>>(m, first, batch);
    return cuda_status(cudaGetLastError(), "selecting the nearest");
}

cvp_status launch_roots(cudaStream_t stream, const matching &m, int64_t first, int32_t batch) {
    const dim3 grid(uint32_t(ceil_div(m.train.rows, THREADS * ROOTS_PER_THREAD)), uint32_t(batch));
    take_roots<<<grid, THREADS, 0, stream>>>(m, first);
    return cuda_status(cudaGetLastError(), "taking the roots");
}
