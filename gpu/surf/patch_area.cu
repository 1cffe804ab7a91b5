/* Patches by sampling=area. A warp takes some columns of a patch from the queue, and works down their part of the
 * window in bands of 32 rows. Each lane walks along one row and sums it cell by cell; then each lane adds up one column
 * of those sums. So both sums run in the contract's order, all lanes meet a cell's edge together, and the window, which
 * may be of any size, is never stored. */
#include "gpu/surf/patch_layout.cuh"

namespace {

constexpr int32_t BATCH = 4; /* samples whose loads are in flight together */
/* A row that starts further out than this stays outside any image, on the same side. */
constexpr float FAR = 1048576.0f;
/* As WHOLE, for doubles of either sign. */
constexpr double WHOLE_DOUBLE = 0x1.8p52;

/* Edge p lies in the first sample of cell p, which cell p - 1 may share. */
struct alignas(16) edge {
    float weight_before, weight_after;
    int32_t sample, next_sample; /* the latter holds edge p + 1 */
};

struct band_storage {
    edge edges[SIDE + 1];
    float row_sums[SIDE + 1][WARP + 1]; /* [p] is of the cell that ends at edge p; padded against bank conflicts */
};

struct task {
    int32_t keypoint; /* -1 if the queue is empty */
    int32_t first_cell, cells;
};

struct window_row {
    double x, y, step_x, step_y;
};

/* A quad, and the position within it. */
struct tap {
    uint32_t quad;
    float right, down;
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
    const int32_t before = side * index % SIDE;
    return {__fdiv_rn(float(before), divisor), __fdiv_rn(float(SIDE - before), divisor), side * index / SIDE,
            index < SIDE ? side * (index + 1) / SIDE : INT32_MAX};
}

__device__ int32_t floor_of(double value) {
    return __double2loint(__dadd_rd(value, WHOLE_DOUBLE));
}

__device__ float fraction_of(double value) {
    return float(__dsub_rn(value, __dsub_rn(__dadd_rd(value, WHOLE_DOUBLE), WHOLE_DOUBLE)));
}

__device__ int32_t nearest_within(double value, int32_t size) {
    return min(max(__double2loint(__dadd_rn(value, WHOLE_DOUBLE)), 0), size - 1);
}

/* column x step is exact in binary64, so fusing changes nothing. */
__device__ double2 position_at(const window_row &row, double column) {
    return {fma(column, row.step_x, row.x), fma(column, row.step_y, row.y)};
}

__device__ bool has_neighbours(const cvp_mat &image, double2 at) {
    return uint32_t(floor_of(at.x)) < uint32_t(image.cols) - 1 && uint32_t(floor_of(at.y)) < uint32_t(image.rows) - 1;
}

template <bool INTERIOR>
__device__ tap tap_at(const cvp_patch_job &job, double2 at) {
    const int32_t width = int32_t(job.image.cols), height = int32_t(job.image.rows);
    const bool blended = INTERIOR || has_neighbours(job.image, at);
    const int32_t x = blended ? floor_of(at.x) : nearest_within(at.x, width);
    const int32_t y = blended ? floor_of(at.y) : nearest_within(at.y, height);
    return {__ldg(job.quads + quad_index(x, y, height)), blended ? fraction_of(at.x) : 0.0f,
            blended ? fraction_of(at.y) : 0.0f};
}

template <bool INTERIOR>
__device__ void fetch(const cvp_patch_job &job, const window_row &row, double column, tap (&taps)[BATCH]) {
#pragma unroll
    for (int32_t i = 0; i < BATCH; i++)
        taps[i] = tap_at<INTERIOR>(job, position_at(row, i ? column + i : column));
}

__device__ float value_of(tap read) {
    const auto pixel = [&](uint32_t byte) {
        return __uint_as_float(__byte_perm(read.quad, WHOLE_BITS, 0x7440 + byte));
    };
    return blend(pixel(0), pixel(1), pixel(2), pixel(3), read.right, read.down);
}

/* Reads up to BATCH - 1 samples beyond `last`. They can only reach sums that the task does not use. */
template <bool INTERIOR>
__device__ void sum_row(const cvp_patch_job &job, const window_row &row, int32_t first_cell, int32_t first,
                        int32_t last, float weight, band_storage &band) {
    const edge *next = &band.edges[first_cell];
    float *to = &band.row_sums[first_cell][lane_index()];
    int32_t next_sample = first;
    float sum = 0;
    double column = first;
    tap taps[BATCH];
    fetch<INTERIOR>(job, row, column, taps);
#pragma unroll 1
    for (int32_t sample = first; sample <= last; sample += BATCH) {
        float values[BATCH];
#pragma unroll
        for (int32_t i = 0; i < BATCH; i++)
            values[i] = value_of(taps[i]);
        /* Fetched a turn ahead, or the compiler waits for each load before it issues the next. */
        column += BATCH;
        if (sample + BATCH <= last)
            fetch<INTERIOR>(job, row, column, taps);
#pragma unroll
        for (int32_t i = 0; i < BATCH; i++) {
            if (sample + i != next_sample) {
                sum = __fadd_rn(sum, __fmul_rn(values[i], weight));
                continue;
            }
            const edge met = *next++;
            *to = __fadd_rn(sum, __fmul_rn(values[i], met.weight_before));
            to += WARP + 1;
            sum = __fmul_rn(values[i], met.weight_after);
            next_sample = met.next_sample;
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
               met.next_sample};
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
    const int32_t first = band.edges[part.first_cell].sample, last = band.edges[part.first_cell + part.cells].sample;
    const int32_t cell = part.first_cell + lane;
    uint8_t *patch = job.patches + int64_t(part.keypoint) * CVP_PATCH_BYTES;
    column_sum sum = {};
    skip_rows(window, lane);
    for (int32_t top = 0; top < window.side; top += WARP) {
        if (top > 0)
            skip_rows(window, WARP);
        const window_row row = {clamp_to(window.x, -FAR, FAR), clamp_to(window.y, -FAR, FAR), window.cosine,
                                -window.sine};
        const bool spare = top + lane >= window.side;
        const bool interior =
            __all_sync(ALL_LANES, spare || (has_neighbours(job.image, position_at(row, first)) &&
                                            has_neighbours(job.image, position_at(row, last + BATCH - 1))));
        if (!spare && interior)
            sum_row<true>(job, row, part.first_cell, first, last, weight, band);
        else if (!spare)
            sum_row<false>(job, row, part.first_cell, first, last, weight, band);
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
