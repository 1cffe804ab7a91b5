/* From the bitmap of passed windows to the result: drop the skipped ones, list the rest in order, and group them. */
#include "gpu/cascade/warp.cuh"

using namespace cvp::cascade;

namespace {

constexpr int32_t THREADS = CVP_CASCADE_LIST_THREADS, JOIN_THREADS = 256, JOIN_BLOCKS = 256;

using Object = cvp_cascade_object;

struct Tally {
    int32_t before, total;
};

/* Of a value from each thread of the block. */
__device__ Tally tally(int32_t value) {
    __shared__ int32_t warp_totals[THREADS / WARP];
    const int32_t through = running_sum(value);
    __syncthreads();
    if (lane_index() == WARP - 1)
        warp_totals[warp_index()] = through;
    __syncthreads();
    const int32_t of_warp = warp_totals[lane_index()], through_warp = running_sum(of_warp);
    return {__shfl_sync(ALL_LANES, through_warp - of_warp, warp_index()) + through - value,
            __shfl_sync(ALL_LANES, through_warp, WARP - 1)};
}

__device__ Object *output_row(const cvp_cascade_job &job, int64_t row) {
    return reinterpret_cast<Object *>(static_cast<char *>(job.call.dst.data) + row * job.call.dst.pitch);
}

__device__ Object clipped(const cvp_cascade_job &job, Object object) {
    object.width = min(object.width, static_cast<int32_t>(job.call.src.cols) - object.x);
    object.height = min(object.height, static_cast<int32_t>(job.call.src.rows) - object.y);
    return object;
}

__device__ void put_object(const cvp_cascade_job &job, int32_t row, Object object) {
    if (row < job.call.dst.rows)
        *output_row(job, row) = clipped(job, object);
}

__device__ void put_count(const cvp_cascade_job &job, int32_t count) {
    *static_cast<int32_t *>(job.call.count.data) = job.state->corrupt ? CVP_CASCADE_CORRUPT : count;
}

__device__ uint32_t passed_at(const cvp_cascade_job &job, int32_t word) {
    return word < job.words && !job.state->corrupt ? job.passed[word] : 0;
}

/* A window is skipped if an odd number of first-stage failures lies just before it. The search has dealt with runs
 * that start within a word, which leaves the window that ends a word's opening run. Also clears the output. */
__global__ void __launch_bounds__(THREADS) settle(const cvp_cascade_job job) {
    const int32_t word = blockIdx.x * THREADS + threadIdx.x;
    for (int64_t row = word; row < job.call.dst.rows; row += int64_t{gridDim.x} * THREADS)
        *output_row(job, row) = {};
    uint32_t passed = passed_at(job, word);
    const uint32_t doubtful = passed ? passed & (job.failed[word] + 1) & ~job.failed[word] : 0;
    if (doubtful) {
        const cvp_cascade_level level = level_with(job, &cvp_cascade_level::first_word, word);
        const int32_t row_start = word - (word - level.first_word) % strips_of(level);
        int32_t before = word - 1;
        while (before >= row_start && job.failed[before] == ALL_LANES)
            before--;
        const int32_t run = __ffs(doubtful) - 1 + (before >= row_start ? __clz(~job.failed[before]) : 0);
        if (run % 2)
            job.passed[word] = passed ^= doubtful;
    }
    const int32_t total = tally(__popc(passed)).total;
    if (threadIdx.x == 0)
        job.block_counts[blockIdx.x] = total;
}

__device__ int32_t scaled(int32_t length, float scale) {
    return __float2int_rn(__fmul_rn(static_cast<float>(length), scale));
}

__global__ void __launch_bounds__(THREADS) list_windows(const cvp_cascade_job job) {
    const int32_t word = blockIdx.x * THREADS + threadIdx.x;
    int32_t earlier = 0;
    for (uint32_t block = threadIdx.x; block < blockIdx.x; block += THREADS)
        earlier += job.block_counts[block];
    earlier = tally(earlier).total;
    uint32_t passed = passed_at(job, word);
    const Tally here = tally(__popc(passed));
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) {
        job.state->windows = earlier + here.total;
        put_count(job, earlier + here.total);
    }
    if (!passed)
        return;
    const cvp_cascade_level level = level_with(job, &cvp_cascade_level::first_word, word);
    const int32_t strips = strips_of(level), place = word - level.first_word;
    for (int32_t index = earlier + here.before; passed; passed &= passed - 1, index++) {
        const int32_t column = place % strips * WARP + __ffs(passed) - 1;
        const Object window = {
            scaled(column * level.step, level.scale), scaled(place / strips * level.step, level.scale),
            scaled(job.call.cascade.shape.width, level.scale), scaled(job.call.cascade.shape.height, level.scale), 1};
        if (job.lists_windows) {
            put_object(job, index, window);
        } else if (index < job.call.max_grouped) {
            job.windows[index] = window;
            job.groups[index] = {};
            job.earlier[index] = index;
        }
    }
}

/* Shortens the path as it goes. A link only ever moves to an earlier window of the same group, so any order is safe. */
__device__ int32_t first_of_group(int32_t *earlier, int32_t index) {
    const volatile int32_t *links = earlier;
    for (int32_t next = links[index]; next != index;) {
        const int32_t after = links[next];
        if (after != next)
            atomicMin(&earlier[index], after);
        index = next;
        next = after;
    }
    return index;
}

__device__ void unite(int32_t *earlier, int32_t a, int32_t b) {
    for (;;) {
        a = first_of_group(earlier, a);
        b = first_of_group(earlier, b);
        if (a == b || atomicCAS(&earlier[max(a, b)], max(a, b), min(a, b)) == max(a, b))
            return;
    }
}

/* A warp compares a window with the later ones, which are no smaller, until they are too wide to be near it. */
__global__ void __launch_bounds__(JOIN_THREADS) join_windows(const cvp_cascade_job job) {
    const int32_t count = job.state->windows;
    if (count > job.call.max_grouped)
        return;
    for (int32_t i = blockIdx.x + JOIN_BLOCKS * warp_index(); i < count; i += JOIN_BLOCKS * JOIN_THREADS / WARP) {
        const Object a = job.windows[i];
        const int32_t reach = (a.width + a.height) / 10;
        for (int32_t j = i + 1 + lane_index(); j < count; j += WARP) {
            const Object b = job.windows[j];
            if (b.width - a.width > 2 * reach)
                break;
            const int32_t dx = b.x - a.x, dy = b.y - a.y;
            if (max(max(abs(dx), abs(dy)), max(abs(dx + b.width - a.width), abs(dy + b.height - a.height))) <= reach)
                unite(job.earlier, i, j);
        }
    }
}

/* Replaces the windows by the means of the groups that are large enough, and returns their number. */
__device__ int32_t average_groups(const cvp_cascade_job &job, int32_t count) {
    for (int32_t i = threadIdx.x; i < count; i += THREADS) {
        const Object window = job.windows[i];
        Object *sum = &job.groups[first_of_group(job.earlier, i)];
        atomicAdd(&sum->x, window.x);
        atomicAdd(&sum->y, window.y);
        atomicAdd(&sum->width, window.width);
        atomicAdd(&sum->height, window.height);
        atomicAdd(&sum->neighbours, 1);
    }
    __syncthreads();
    int32_t kept = 0;
    for (int32_t first = 0; first < count; first += THREADS) {
        const int32_t i = first + threadIdx.x;
        const Object sum = i < count ? job.groups[i] : Object{};
        const bool keeps = sum.neighbours > job.call.min_neighbours;
        const Tally place = tally(keeps);
        if (keeps) {
            const float share = __frcp_rn(static_cast<float>(sum.neighbours));
            job.windows[kept + place.before] = {scaled(sum.x, share), scaled(sum.y, share), scaled(sum.width, share),
                                                scaled(sum.height, share), sum.neighbours};
        }
        kept += place.total;
    }
    __syncthreads();
    return kept;
}

__device__ bool is_hidden(const Object *groups, int32_t count, int32_t index) {
    const Object a = groups[index];
    bool hidden = false;
    for (int32_t j = 0; j < count; j++) {
        const Object b = groups[j];
        const int32_t beyond_x = max(b.x - a.x, a.x + a.width - b.x - b.width);
        const int32_t beyond_y = max(b.y - a.y, a.y + a.height - b.y - b.height);
        hidden |= j != index && (b.neighbours > a.neighbours || a.neighbours <= 2) && 5 * beyond_x <= b.width + 2 &&
                  5 * beyond_y <= b.height + 2;
    }
    return hidden;
}

__global__ void __launch_bounds__(THREADS) report_groups(const cvp_cascade_job job) {
    __shared__ unsigned long long largest; /* its area, then the complement of its index */
    if (job.state->windows > job.call.max_grouped) {
        if (threadIdx.x == 0)
            put_count(job, CVP_CASCADE_OVERFLOW);
        return;
    }
    if (threadIdx.x == 0)
        largest = 0;
    __syncthreads();
    const bool groups = job.call.min_neighbours > 0;
    const int32_t count = groups ? average_groups(job, job.state->windows) : job.state->windows;
    int32_t shown = 0;
    for (int32_t first = 0; first < count; first += THREADS) {
        const int32_t i = first + threadIdx.x;
        const bool shows = i < count && !(groups && is_hidden(job.windows, count, i));
        const Tally place = tally(shows);
        if (shows && job.call.largest_only) {
            const Object object = clipped(job, job.windows[i]);
            atomicMax(&largest,
                      static_cast<unsigned long long>(object.width * object.height) << 32 | ~static_cast<uint32_t>(i));
        } else if (shows) {
            put_object(job, shown + place.before, job.windows[i]);
        }
        shown += place.total;
    }
    __syncthreads();
    if (threadIdx.x > 0)
        return;
    if (job.call.largest_only && shown > 0) {
        put_object(job, 0, job.windows[~static_cast<uint32_t>(largest)]);
        shown = 1;
    }
    put_count(job, shown);
}

} // namespace

void cvp_launch_cascade_list(cudaStream_t stream, const cvp_cascade_job *job) {
    const int32_t blocks = job->words / THREADS + 1;
    settle<<<blocks, THREADS, 0, stream>>>(*job);
    list_windows<<<blocks, THREADS, 0, stream>>>(*job);
    if (job->call.min_neighbours > 0)
        join_windows<<<JOIN_BLOCKS, JOIN_THREADS, 0, stream>>>(*job);
    if (!job->lists_windows)
        report_groups<<<1, THREADS, 0, stream>>>(*job);
}
