/* Searches all levels in one launch. A block takes a tile of windows from the source image to the last stage, so no
 * pyramid, integral or queue of survivors goes through device memory.
 *
 * Shared memory's banks set the pace. Each row of a tile has one window in each bank, and a lane only ever takes the
 * windows of its own bank, so the survivors of a stage are compacted without a conflict. Once few are left, each gets
 * a warp, with a lane on each tree. Votes are integers, so their order does not matter. */
#include "core/text/cascade_words.h"
#include "gpu/cascade/node.cuh"
#include "gpu/runtime/shared_limit.cuh"

using namespace cvp::cascade;

namespace {

constexpr int32_t ROWS = CVP_CASCADE_WARP_ROWS, MOST_THREADS = 32 / ROWS * WARP;
constexpr int32_t PREPARE_THREADS = 1024, BATCH_LEVELS = 80;

struct LevelBatch {
    int32_t first, count;
    cvp_cascade_level levels[BATCH_LEVELS];
};

/* A block for each step. The first also validates the cascade. Later batches only bring their levels. */
__global__ void __launch_bounds__(PREPARE_THREADS) prepare(const cvp_cascade_job job, const LevelBatch batch) {
    const cvp_cascade &cascade = job.call.cascade;
    const int32_t thread = threadIdx.x, step = blockIdx.x + 1;
    if (step == 1 && thread < batch.count)
        job.levels[batch.first + thread] = batch.levels[thread];
    if (batch.first > 0)
        return;
    bool sound = cvp_cascade_shape_is_sound(&cascade);
    if (step == 1 && thread < cascade.shape.stages) {
        const cvp_cascade_stage stage = cvp_cascade_stages(&cascade)[thread];
        sound &= cvp_cascade_stage_is_sound(&cascade, thread);
        job.goals[thread] = {__float2ll_ru(__fadd_rn(stage.threshold, -1e-5F) * VOTE_UNITS), stage.end};
    }
    const Table table(job, step);
    for (int32_t i = thread; i < cascade.shape.nodes; i += PREPARE_THREADS) {
        sound &= cvp_cascade_node_is_sound(&cascade, i);
        table.store(i, packed(cvp_cascade_nodes(&cascade)[i], {job.tile.pitch, step}, job.tile.tilted));
    }
    const bool corrupt = __syncthreads_or(!sound);
    if (step == 1 && thread == 0)
        job.state->corrupt = corrupt;
}

/* A tile's windows, named by their row and their bank. */
struct Search {
    const cvp_cascade_goal *goals;
    int32_t stages;
    Table table;
    const uint32_t *sums;
    int32_t row_words; /* from a row of windows to the next */
    float *norms;      /* by row and bank */
    uint32_t *alive;   /* for each bank, a bit for each row */
    int32_t *ticket;

    __device__ int32_t bank_of(int32_t row, int32_t column) const {
        return (row * row_words + column) & (WARP - 1);
    }

    __device__ Window window(int32_t row, int32_t bank) const {
        const int32_t column = (bank - row * row_words) & (WARP - 1);
        return {static_cast<uint32_t>(row * row_words + column) * 4, norms[row * WARP + bank]};
    }

    __device__ long long vote(Window at, int32_t tree) const {
        return vote_of(branch_taken(sums, at, table.load(tree)), sums, at, table);
    }
};

/* 0 for a window that is too flat. */
__device__ float norm_of(int32_t area, int32_t sum, int32_t squares) {
    const int64_t spread = int64_t{area} * squares - int64_t{sum} * sum;
    if (spread <= int64_t{area} * area * 99) /* clearly so, without the root */
        return 0;
    const float norm = __double2float_rn(__drcp_rn(__dsqrt_rn(static_cast<double>(spread))));
    return area * static_cast<double>(norm) < 0.1 ? norm : 0;
}

/* Of a row's windows, those known to be skipped: an odd number of failures lies just before each, within the tile. */
__device__ bool is_surely_skipped(uint32_t failed) {
    const int32_t lane = lane_index(), run = lane ? __clz(~(failed << (WARP - lane))) : 0;
    return run < lane && run % 2;
}

/* A lane takes a column of ROWS windows, which share the loads of each node. Gives their bits. */
__device__ uint32_t fail_first_stage(const Search &s, const Window (&windows)[ROWS]) {
    const cvp_cascade_goal goal = s.goals[0];
    long long votes[ROWS] = {};
    for (int32_t tree = 0; tree < static_cast<int32_t>(goal.end); tree++) {
        const Node root = s.table.load(tree);
        uint32_t branches[ROWS];
#pragma unroll
        for (int32_t i = 0; i < ROWS; i++)
            branches[i] = branch_taken(s.sums, windows[i], root);
#pragma unroll
        for (int32_t i = 0; i < ROWS; i++)
            votes[i] += vote_of(branches[i], s.sums, windows[i], s.table);
    }
    uint32_t failures = 0;
#pragma unroll
    for (int32_t i = 0; i < ROWS; i++)
        failures |= static_cast<uint32_t>(votes[i] < goal.votes) << i;
    return failures;
}

__device__ uint32_t without_lowest(uint32_t bits, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        bits &= bits - 1;
    return bits;
}

/* In each round, a warp takes the next window of every bank. */
__device__ void run_stage_by_bank(const Search &s, int32_t stage, uint32_t rows) {
    const int32_t first = static_cast<int32_t>(s.goals[stage - 1].end), bank = lane_index();
    const cvp_cascade_goal goal = s.goals[stage];
    for (rows = without_lowest(rows, warp_index()); rows; rows = without_lowest(rows, blockDim.x / WARP)) {
        const int32_t row = __ffs(rows) - 1;
        const Window window = s.window(row, bank);
        long long votes = 0;
        for (int32_t tree = first; tree < static_cast<int32_t>(goal.end); tree++)
            votes += s.vote(window, tree);
        if (votes < goal.votes)
            atomicAnd(&s.alive[bank], ~(1U << row));
    }
}

__device__ bool passes_by_warp(const Search &s, int32_t stage, Window window) {
    for (int32_t first = static_cast<int32_t>(s.goals[stage - 1].end); stage < s.stages; stage++) {
        const cvp_cascade_goal goal = s.goals[stage];
        long long votes = 0;
        for (int32_t tree = first + lane_index(); tree < static_cast<int32_t>(goal.end); tree += WARP)
            votes += s.vote(window, tree);
        if (warp_sum(votes) < goal.votes)
            return false;
        first = static_cast<int32_t>(goal.end);
    }
    return true;
}

/* Warps draw windows by ticket, because a few go much further than the rest. `through` counts up to this bank. */
__device__ void finish_by_warp(const Search &s, int32_t stage, uint32_t rows, int32_t through) {
    for (;;) {
        const int32_t ticket = __shfl_sync(ALL_LANES, lane_index() == 0 ? atomicAdd(s.ticket, 1) : 0, 0);
        const int32_t bank = __popc(__ballot_sync(ALL_LANES, through <= ticket));
        if (bank == WARP)
            return;
        const int32_t later = __shfl_sync(ALL_LANES, through, bank) - 1 - ticket;
        const int32_t row = __ffs(without_lowest(__shfl_sync(ALL_LANES, rows, bank), later)) - 1;
        if (!passes_by_warp(s, stage, s.window(row, bank)) && lane_index() == 0)
            atomicAnd(&s.alive[bank], ~(1U << row));
    }
}

__device__ void run_later_stages(const Search &s, int32_t few) {
    for (int32_t stage = 1; stage < s.stages; stage++) {
        __syncthreads();
        const uint32_t rows = s.alive[lane_index()];
        const int32_t through = running_sum(__popc(rows));
        __syncthreads();
        if (__shfl_sync(ALL_LANES, through, WARP - 1) <= few) {
            finish_by_warp(s, stage, rows, through);
            break;
        }
        run_stage_by_bank(s, stage, rows);
    }
    __syncthreads();
}

/* The squares use the integral's memory first. Gives the norm of each of this lane's windows. */
__device__ void integrate_and_measure(const Tile &tile, const cvp_cascade_shape &shape, Window (&windows)[ROWS]) {
    const cvp_cascade_rect inside = {1, 1, static_cast<uint8_t>(shape.width - 2),
                                     static_cast<uint8_t>(shape.height - 2)};
    const uint2 corners = corners_of(inside, false, tile.plane, 0);
    int32_t squares[ROWS];
    integrate<true>(tile);
#pragma unroll
    for (int32_t i = 0; i < ROWS; i++)
        squares[i] = rect_sum(tile.sums, windows[i].origin, corners.x, corners.y);
    __syncthreads();
    integrate<false>(tile);
#pragma unroll
    for (int32_t i = 0; i < ROWS; i++)
        windows[i].norm = norm_of(inside.width * inside.height,
                                  rect_sum(tile.sums, windows[i].origin, corners.x, corners.y), squares[i]);
}

__device__ __forceinline__ void search_tile(const cvp_cascade_job &job, int32_t index, uint32_t *memory) {
    const cvp_cascade_shape &shape = job.call.cascade.shape;
    const int32_t lane = lane_index(), first_row = warp_index() * ROWS;
    const cvp_cascade_level level = level_with(job, &cvp_cascade_level::first_tile, index);
    const int32_t strips = strips_of(level), strip = (index - level.first_tile) % strips;
    const int32_t top = (index - level.first_tile) / strips * job.tile.rows;
    const int32_t rows = min(job.tile.rows, level.down - top), cols = min(WARP, level.across - strip * WARP);
    const int32_t first_word = level.first_word + (top + first_row) * strips + strip;

    const Tile tile = {{job.tile.pitch, level.step},
                       (cols - 1) * level.step + shape.width,
                       (rows - 1) * level.step + shape.height,
                       memory,
                       reinterpret_cast<uint8_t *>(memory + job.tile.pixels)};
    const Search s = {job.goals,
                      shape.stages,
                      Table(job, level.step),
                      memory,
                      level.step * job.tile.pitch,
                      reinterpret_cast<float *>(memory + job.tile.norms),
                      memory + job.tile.control,
                      reinterpret_cast<int32_t *>(memory + job.tile.control + WARP)};
    if (threadIdx.x < WARP)
        s.alive[lane] = 0;
    if (threadIdx.x == 0)
        *s.ticket = 0;
    resize(tile, job.call.src, level, strip * WARP * level.step, top * level.step,
           reinterpret_cast<int32_t *>(memory + job.tile.taps));

    /* A place beyond the level repeats the last window, and counts for nothing. */
    Window windows[ROWS];
#pragma unroll
    for (int32_t i = 0; i < ROWS; i++)
        windows[i].origin = (min(first_row + i, rows - 1) * s.row_words + min(lane, cols - 1)) * 4;
    integrate_and_measure(tile, shape, windows);
    if (shape.tilted)
        integrate_tilted(tile, memory + job.tile.tilted);
    uint32_t candidates = 0;
#pragma unroll
    for (int32_t i = 0; i < ROWS; i++)
        candidates |= static_cast<uint32_t>(windows[i].norm > 0 && first_row + i < rows && lane < cols) << i;
    const uint32_t failures = candidates ? fail_first_stage(s, windows) & candidates : 0;
#pragma unroll
    for (int32_t i = 0; i < ROWS; i++) {
        const int32_t row = first_row + i, bank = s.bank_of(row, lane);
        const uint32_t failed = __ballot_sync(ALL_LANES, failures >> i & 1);
        if (lane == 0 && row < rows)
            job.failed[first_word + i * strips] = failed;
        s.norms[row * WARP + bank] = windows[i].norm;
        if (((candidates & ~failures) >> i & 1) && !is_surely_skipped(failed))
            atomicOr(&s.alive[bank], 1U << row);
    }

    run_later_stages(s, job.few);
#pragma unroll
    for (int32_t i = 0; i < ROWS; i++) {
        const int32_t row = first_row + i;
        const uint32_t passed = __ballot_sync(ALL_LANES, s.alive[s.bank_of(row, lane)] >> row & 1);
        if (lane == 0 && row < rows)
            job.passed[first_word + i * strips] = passed;
    }
}

/* The small levels come first, since their tiles hold the objects and take longest. */
__global__ void __launch_bounds__(MOST_THREADS, 4) search(const cvp_cascade_job job) {
    extern __shared__ uint32_t memory[];
    if (!job.state->corrupt)
        search_tile(job, job.tiles - 1 - blockIdx.x, memory);
}

/* For a window that is too large for shared memory. A block keeps one tile's worth of scratch memory for many tiles. */
__global__ void __launch_bounds__(MOST_THREADS) search_spilled(const cvp_cascade_job job) {
    if (job.state->corrupt)
        return;
    uint32_t *memory = job.spilled_tiles + int64_t{blockIdx.x} * job.tile.words;
    for (int32_t index = job.tiles - 1 - blockIdx.x; index >= 0; index -= job.spilled_blocks) {
        search_tile(job, index, memory);
        __syncthreads();
    }
}

} // namespace

cvp_status cvp_cascade_allow_shared(const cvp_gpu_limits *limits) {
    return allow_shared_bytes(search, limits->shared_bytes_per_block);
}

void cvp_launch_cascade_search(cudaStream_t stream, const cvp_cascade_job *job, const cvp_cascade_level *levels) {
    for (int32_t first = 0; first == 0 || first < job->level_count; first += BATCH_LEVELS) {
        LevelBatch batch = {first, static_cast<int32_t>(cvp_min(job->level_count - first, BATCH_LEVELS)), {}};
        for (int32_t i = 0; i < batch.count; i++)
            batch.levels[i] = levels[first + i];
        prepare<<<CVP_CASCADE_STEPS, PREPARE_THREADS, 0, stream>>>(*job, batch);
    }
    const int32_t threads = job->tile.rows / ROWS * WARP;
    if (job->spilled_blocks > 0)
        search_spilled<<<job->spilled_blocks, threads, 0, stream>>>(*job);
    else if (job->tiles > 0)
        search<<<job->tiles, threads, job->tile.words * sizeof(uint32_t), stream>>>(*job);
}
