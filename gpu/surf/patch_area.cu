/* Patches by sampling=area. A warp takes some columns of a patch from the queue, and works down their part of the
 * window in bands of 32 rows. Each lane walks along one row and sums it cell by cell; then each lane adds up one column
 * of those sums. So both sums run in the contract's order, all lanes meet a cell's edge together, and the window, which
 * may be of any size, is never stored. */
#include "gpu/surf/patch_walk.cuh"

namespace {

constexpr int32_t BATCH = 4; /* samples whose loads are in flight together */

/* Edge p lies in the first sample of cell p, which cell p - 1 may share. */
struct alignas(16) edge {
    float weight_before, weight_after;
    int32_t sample, gap; /* the gap is to the sample of edge p + 1 */
};

struct band_storage {
    edge edges[SIDE + 1];
    float row_sums[SIDE + 1][WARP + 1]; /* [p] is of the cell that ends at edge p; padded against bank conflicts */
};

struct task {
    int32_t keypoint; /* -1 if the queue is empty */
    int32_t first_cell, cells;
};

/* One lane's way down a column of the patch. Cells of whole pixels are summed as integers, which may exceed 2^24. */
struct column_sum {
    float weighted;
    uint32_t whole;
    int32_t next_edge, next_sample;
};

__device__ task next_task(const cvp_patch_job &job) {
    unsigned long long ticket = 0;
    if (lane_index() == 0)
        ticket = atomicAdd(&job.queue->next_ticket, 1ull);
    ticket = __shfl_sync(ALL_LANES, ticket, 0);
#pragma unroll
    for (int32_t window_class = 0; window_class < CVP_WINDOW_CLASSES; window_class++) {
        const int32_t parts = parts_in_class(window_class), cells = SIDE / parts;
        const uint64_t tasks = uint64_t(job.queue->class_sizes[window_class]) * parts;
        if (ticket < tasks)
            return {members_of(job, window_class)[ticket / parts], int32_t(ticket % parts) * cells, cells};
        ticket -= tasks;
    }
    return {-1, 0, 0};
}

__device__ edge edge_at(int32_t index, int32_t side, float divisor) {
    const int32_t sample = side * index / SIDE, before = side * index % SIDE;
    return {__fdiv_rn(float(before), divisor), __fdiv_rn(float(SIDE - before), divisor), sample,
            index < SIDE ? (before + side) / SIDE : BATCH};
}

template <typename Walk>
__device__ void fetch(const cvp_patch_job &job, Walk &walk, tap (&taps)[BATCH]) {
#pragma unroll
    for (int32_t i = 0; i < BATCH; i++)
        taps[i] = next_tap(job, walk);
}

/* Reads up to BATCH - 1 samples too many. They can only reach sums that the task does not use. */
template <typename Walk>
__device__ void sum_row(const cvp_patch_job &job, Walk walk, int32_t first_cell, int32_t samples, float weight,
                        band_storage &band) {
    const edge *next = &band.edges[first_cell];
    float *to = &band.row_sums[first_cell][lane_index()];
    int32_t until_edge = 0;
    float sum = 0;
    tap taps[BATCH];
    fetch(job, walk, taps);
#pragma unroll 1
    for (; samples > 0; samples -= BATCH, until_edge -= BATCH) {
        float values[BATCH];
#pragma unroll
        for (int32_t i = 0; i < BATCH; i++)
            values[i] = value_of(taps[i]);
        /* Fetched a turn ahead, or the compiler waits for each load before it issues the next. */
        if (samples > BATCH)
            fetch(job, walk, taps);
        if (until_edge >= BATCH) {
#pragma unroll
            for (int32_t i = 0; i < BATCH; i++)
                sum = __fadd_rn(sum, __fmul_rn(values[i], weight));
            continue;
        }
#pragma unroll
        for (int32_t i = 0; i < BATCH; i++) {
            if (until_edge != i) {
                sum = __fadd_rn(sum, __fmul_rn(values[i], weight));
                continue;
            }
            const edge met = *next++;
            *to = __fadd_rn(sum, __fmul_rn(values[i], met.weight_before));
            to += WARP + 1;
            sum = __fmul_rn(values[i], met.weight_after);
            until_edge += met.gap;
        }
    }
}

__device__ uint8_t patch_value(const column_sum &sum, int32_t side) {
    const int32_t cell = side / SIDE;
    if (side % SIDE != 0)
        return uint8_t(__float2int_rn(sum.weighted));
    if (cell == 2)
        return uint8_t((sum.whole + 2) / 4);
    return uint8_t(__float2int_rn(__fmul_rn(float(sum.whole), __fdiv_rn(1.0f, float(cell * cell)))));
}

/* Adds the band that starts at window row `top`, and writes each value of the patch's column that this completes. */
template <bool WHOLE_CELLS>
__device__ void sum_column(const band_storage &band, int32_t cell, int32_t top, int32_t side, float weight,
                           column_sum &sum, uint8_t *patch) {
    const float *row_sums = band.row_sums[cell + 1];
    const int32_t rows = min(WARP, side - top);
    for (int32_t row = 0;; row++) {
        const int32_t stop = min(sum.next_sample - top, rows);
#pragma unroll 2
        for (; row < stop; row++) {
            if (WHOLE_CELLS)
                sum.whole += uint32_t(row_sums[row]);
            else
                sum.weighted = __fadd_rn(sum.weighted, __fmul_rn(weight, row_sums[row]));
        }
        if (row == rows)
            return;
        const edge met = band.edges[sum.next_edge];
        sum.weighted = __fadd_rn(sum.weighted, __fmul_rn(met.weight_before, row_sums[row]));
        if (sum.next_edge > 0)
            patch[(sum.next_edge - 1) * SIDE + cell] =
                WHOLE_CELLS ? patch_value(sum, side) : uint8_t(__float2int_rn(sum.weighted));
        sum = {__fmul_rn(met.weight_after, row_sums[row]), WHOLE_CELLS ? uint32_t(row_sums[row]) : 0, sum.next_edge + 1,
               met.sample + met.gap};
    }
}

/* By repeated addition, whose rounding errors belong to the result. */
__device__ void skip_rows(cvp_window &window, int32_t rows) {
#pragma unroll
    for (int32_t i = 0; i < WARP; i++)
        if (i < rows) {
            window.x = __fadd_rn(window.x, window.sine);
            window.y = __fadd_rn(window.y, window.cosine);
        }
}

__device__ void reduce_part(const cvp_patch_job &job, task part, band_storage &band) {
    const int32_t lane = lane_index();
    cvp_window window = job.windows[part.keypoint];
    const bool whole_cells = window.side % SIDE == 0;
    const float divisor = float(whole_cells ? SIDE : window.side), weight = __fdiv_rn(SIDE, divisor);
    if (lane <= SIDE)
        band.edges[lane] = edge_at(lane, window.side, divisor);
    __syncwarp();
    const int32_t first = band.edges[part.first_cell].sample;
    const int32_t samples = band.edges[part.first_cell + part.cells].sample - first + 1;
    const int32_t cell = part.first_cell + lane;
    uint8_t *patch = job.patches + int64_t(part.keypoint) * CVP_PATCH_BYTES;
    column_sum sum = {};
    skip_rows(window, lane);
    for (int32_t top = 0; top < window.side; top += WARP) {
        if (top > 0)
            skip_rows(window, WARP);
        const general_walk walk = walk_from(window, first);
        const bool spare = top + lane >= window.side;
        const bool interior = __all_sync(ALL_LANES, spare || is_interior(job.image, walk, samples + BATCH - 1));
        if (!spare && interior)
            sum_row(job, as_interior(walk), part.first_cell, samples, weight, band);
        else if (!spare)
            sum_row(job, walk, part.first_cell, samples, weight, band);
        __syncwarp();
        if (lane < part.cells && whole_cells)
            sum_column<true>(band, cell, top, window.side, weight, sum, patch);
        else if (lane < part.cells)
            sum_column<false>(band, cell, top, window.side, weight, sum, patch);
        __syncwarp();
    }
    if (lane < part.cells)
        patch[(SIDE - 1) * SIDE + cell] = patch_value(sum, window.side);
}

__global__ void __launch_bounds__(CVP_DESCRIBE_MOST_THREADS, RESIDENT_BLOCKS)
    area_patches(const __grid_constant__ cvp_patch_job job) {
    for (;;) {
        const task part = next_task(job);
        if (part.keypoint < 0)
            return;
        reduce_part(job, part, warp_storage<band_storage>());
    }
}

} // namespace

void cvp_launch_area_patches(cudaStream_t stream, cvp_describe_grid grid, const cvp_patch_job *job) {
    area_patches<<<grid.blocks, grid.warps * WARP, grid.warps * sizeof(band_storage), stream>>>(*job);
}
