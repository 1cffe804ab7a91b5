/* A merge sort whose length only the device knows. A key's place is the number of keys before it, so every key moves
 * on its own, and the work does not depend on the values. The host launches passes for the most keys there can be. The
 * pass that leaves a single run writes the list, and later ones return at once. */
#include "gpu/common/warp.cuh"
#include "gpu/runtime/chain.cuh"
#include "gpu/surf/cells.cuh"
#include "gpu/surf/keys.cuh"

namespace {

constexpr int32_t FIRST_RUN = 256;
constexpr int32_t WAYS = 16; /* runs that a pass merges into one */
constexpr int32_t BLOCKS_PER_MULTIPROCESSOR = 4;

/* Equal keys keep their order. No key has all its low bits set. */
__device__ bool goes_before(cvp_sort_key other, cvp_sort_key key, bool other_is_earlier) {
    return (other.high < key.high) | ((other.high == key.high) & (other.low < key.low + other_is_earlier));
}

/* Unlike a memset, this can be a link in the chain. */
__global__ void clear_keys(uint32_t *appended) {
    admit_next_kernel();
    await_earlier_kernels();
    *appended = 0;
}

/* From `keys` into `spare`. A block takes 32 keys, and each warp compares them with 32 of their run. */
__global__ void __launch_bounds__(FIRST_RUN) sort_runs(const __grid_constant__ cvp_sort_job job) {
    __shared__ cvp_sort_key run[FIRST_RUN];
    __shared__ uint32_t before[FIRST_RUN / WARP][WARP];
    join_chain();
    const int64_t count = *job.appended;
    const int32_t way = threadIdx.x / WARP;
    for (int64_t first = int64_t(blockIdx.x) * WARP; first < count; first += int64_t(gridDim.x) * WARP) {
        const int64_t start = first & -FIRST_RUN;
        const int32_t length = int32_t(min(count - start, int64_t(FIRST_RUN)));
        const int32_t mine = int32_t(first - start) + lane_id();
        run[threadIdx.x] = job.keys[start + min(int32_t(threadIdx.x), length - 1)];
        __syncthreads();
        const cvp_sort_key key = run[mine];
        uint32_t found = 0;
#pragma unroll 8
        for (int32_t other = way * WARP; other < min((way + 1) * WARP, length); other++)
            found += goes_before(run[other], key, other < mine);
        before[way][lane_id()] = found;
        __syncthreads();
        if (way == 0 && mine < length) {
            int64_t place = start;
            for (int32_t i = 0; i < FIRST_RUN / WARP; i++)
                place += before[i][lane_id()];
            job.spare[place] = key;
        }
    }
}

__device__ uint32_t count_before(const cvp_sort_key *run, uint32_t length, cvp_sort_key key, bool run_is_earlier) {
    uint32_t low = 0, high = length;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (goes_before(run[middle], key, run_is_earlier))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

__device__ void write_entry(const cvp_mat &list, int64_t row, cvp_sort_key key) {
    if (list.type == CVP_F32)
        *cells_of<cvp_keypoint>(list, row) = keypoint_of(key);
    else
        *cells_of<cvp_surf_candidate>(list, row) = candidate_of(key);
}

/* Writes the count, and clears the unused rows with eight threads to a row. */
__device__ void close_list(const cvp_sort_job &job, int64_t count) {
    const int64_t thread = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (thread == 0)
        *cells_of<int32_t>(job.count, 0) = int32_t(count);
    if (thread % 8 < job.list.cols)
        for (int64_t row = count + thread / 8; row < job.list.rows; row += gridDim.x * blockDim.x / 8)
            cells_of<uint32_t>(job.list, row)[thread % 8] = 0;
}

/* A block takes 32 neighbouring keys, and each warp looks for them in one run, where they also lie close together. */
__global__ void __launch_bounds__(WAYS *WARP)
    merge_runs(const __grid_constant__ cvp_sort_job job, const cvp_sort_key *from, cvp_sort_key *to,
               int64_t run_length) {
    __shared__ uint32_t before[WAYS][WARP];
    join_chain();
    const int64_t count = *job.appended, merged_length = run_length * WAYS;
    if (run_length == FIRST_RUN)
        close_list(job, count);
    else if (count <= run_length)
        return;
    const int32_t way = threadIdx.x / WARP;
    for (int64_t first = int64_t(blockIdx.x) * WARP; first < count; first += int64_t(gridDim.x) * WARP) {
        const int64_t mine = min(first + lane_id(), count - 1);
        const int64_t group = first & -merged_length, start = group + way * run_length;
        const cvp_sort_key key = from[mine];
        uint32_t found = 0;
        if (start == (first & -run_length))
            found = uint32_t(mine - start);
        else if (start < count)
            found = count_before(from + start, uint32_t(min(run_length, count - start)), key, start < first);
        before[way][lane_id()] = found;
        __syncthreads();
        if (way == 0 && first + lane_id() < count) {
            int64_t place = group;
            for (int32_t i = 0; i < WAYS; i++)
                place += before[i][lane_id()];
            if (count > merged_length)
                to[place] = key;
            else if (place < job.list.rows)
                write_entry(job.list, place, key);
        }
        __syncthreads();
    }
}

} // namespace

void cvp_launch_clear_keys(cvp_chain chain, const cvp_sort_job *job) {
    launch_chained(chain, clear_keys, 1, 1, 0, job->appended);
}

void cvp_launch_sort(cvp_chain chain, const cvp_sort_job *job, int32_t multiprocessors) {
    const int32_t blocks = multiprocessors * BLOCKS_PER_MULTIPROCESSOR;
    cvp_sort_key *const buffers[] = {job->spare, job->keys};
    launch_chained(chain, sort_runs, blocks, FIRST_RUN, 0, *job);
    for (int64_t pass = 0, run = FIRST_RUN; pass == 0 || run < job->most; pass++, run *= WAYS)
        launch_chained(chain, merge_runs, blocks, WAYS * WARP, 0, *job, buffers[pass % 2], buffers[1 - pass % 2], run);
}
