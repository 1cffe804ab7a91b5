/* Patches by sampling=area. A warp takes some columns of a patch from the queue, and works down their part of the
 * window in bands of 32 rows. Each lane walks along one row and sums it cell by cell; then each lane adds up one column
 * of those sums. So both sums run in the contract's order, all lanes meet a cell's edge together, and the window, which
 * may be of any size, is never stored. */
#include "gpu/runtime/chain.cuh"
#include "gpu/surf/patch_cells.cuh"
#include "gpu/surf/patch_queue.cuh"
#include "gpu/surf/patch_walk.cuh"

namespace {

struct band_storage {
    cell_ends ends;
    alignas(16) float row_sums[SIDE][WARP + BATCH]; /* by cell and row; padded against bank conflicts */
};

/* The batches of each row that a task needs: from the one in which the cell before its own ends. */
struct row_span {
    cell_end first;
    int32_t last_place;
    float whole_weight;
};

/* The samples at either end that the task does not need reach only sums that it does not use. */
template <typename Walk>
__device__ void sum_row(const cvp_patch_job &job, const cvp_window &row, const row_span &span, band_storage &band) {
    Walk walk(row, span.first.place);
    cell_sums<weighted_sum> sums(band.ends, span.first.entry, span.whole_weight);
    float *to = &band.row_sums[span.first.first_cell][lane_id()];
#pragma unroll 1
    for (int32_t place = span.first.place; place <= span.last_place; place += BATCH) {
        tap taps[BATCH];
#pragma unroll
        for (int32_t i = 0; i < BATCH; i++)
            taps[i] = walk.next_tap(job);
        float samples[BATCH];
#pragma unroll
        for (int32_t i = 0; i < BATCH; i++)
            samples[i] = Walk::sample_of(taps[i]);
        sums.add(place, samples, [&](float total) {
            *to = total;
            to += WARP + BATCH;
        });
    }
}

/* Lanes beyond the band's rows repeat its last one. */
__device__ void sum_rows(const cvp_patch_job &job, cvp_window row, int32_t rows, const row_span &span,
                         band_storage &band) {
    row.x = __shfl_sync(ALL_LANES, row.x, min(lane_id(), rows - 1));
    row.y = __shfl_sync(ALL_LANES, row.y, min(lane_id(), rows - 1));
    const float first = float(span.first.place), last = float(span.last_place + BATCH - 1);
    if (__all_sync(ALL_LANES, interior_walk::serves(job.image, row, first, last)))
        sum_row<interior_walk>(job, row, span, band);
    else
        sum_row<general_walk>(job, row, span, band);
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

/* For a window whose side is not a multiple of SIDE. `rounded` gives WHOLE + a value of the patch. */
struct cut_cells {
    using column_sum = weighted_sum;
    static constexpr float SCALE = 0x1p100f; /* of the weights, so that their products with samples are normal floats */
    float divisor;

    __device__ explicit cut_cells(int32_t side) : divisor(float(side)) {}

    __device__ float weight_of(uint32_t share) const {
        return __fdiv_rn(float(share), divisor) * SCALE;
    }

    __device__ float rounded(float total) const {
        return __fmaf_rn(total, 1 / (SAMPLE_UNIT * SCALE * SCALE), WHOLE);
    }
};

/* For the others. Every weight is 1 or 0, so the row sums stay subnormal. */
struct whole_cells {
    using column_sum = whole_sum;
    float per_sample, bias; /* the bias makes the ties of 2 x 2 samples round up */

    __device__ explicit whole_cells(int32_t side) {
        per_sample = __fdiv_rn(1.0f, float(side / SIDE * (side / SIDE)));
        bias = side == 2 * SIDE ? 0.5f : 0.0f;
    }

    __device__ float weight_of(uint32_t share) const {
        return share > 0 ? 1.0f : 0.0f;
    }

    __device__ float rounded(uint32_t total) const {
        return __fadd_rn(__fmul_rn(__fadd_rn(float(total), bias), per_sample), WHOLE);
    }
};

__device__ row_span span_of(task part, cell_end own, float whole_weight) {
    const auto of_cell = [](int32_t value, int32_t cell) { return __shfl_sync(ALL_LANES, value, cell); };
    const int32_t before = max(part.first_cell - 1, 0);
    const cell_end first = {of_cell(own.place, before), of_cell(own.entry, before), of_cell(own.first_cell, before)};
    return {part.first_cell > 0 ? first : cell_end{}, of_cell(own.place, part.first_cell + part.cells - 1),
            whole_weight};
}

template <typename Cells>
__device__ void reduce_part(const cvp_patch_job &job, task part, cvp_window window, band_storage &band) {
    const Cells cells(window.side);
    const auto weight_of = [&](uint32_t share) { return cells.weight_of(share); };
    const row_span span = span_of(part, list_cell_ends(window.side, weight_of, band.ends), weight_of(SIDE));
    /* Spare lanes repeat the last column, which keeps the warp together. */
    const int32_t cell = part.first_cell + min(lane_id(), part.cells - 1);
    cell_sums<typename Cells::column_sum> column(band.ends, 0, span.whole_weight);
    uint8_t *to = job.patches + int64_t(part.keypoint) * CVP_PATCH_BYTES + cell;
    skip_rows(window, lane_id());
    for (int32_t top = 0; top < window.side; top += WARP) {
        if (top > 0)
            skip_rows(window, WARP);
        const int32_t rows = min(WARP, window.side - top);
        sum_rows(job, window, rows, span, band);
        __syncwarp();
#pragma unroll 1
        for (int32_t row = 0; row < rows; row += BATCH) {
            const float4 read = *reinterpret_cast<const float4 *>(&band.row_sums[cell][row]);
            column.add(top + row, {read.x, read.y, read.z, read.w}, [&](auto total) {
                *to = uint8_t(__float_as_uint(cells.rounded(total)));
                to += SIDE;
            });
        }
        __syncwarp();
    }
}

__global__ void __launch_bounds__(CVP_DESCRIBE_MOST_THREADS, RESIDENT_BLOCKS)
    area_patches(const __grid_constant__ cvp_patch_job job) {
    band_storage &band = warp_storage<band_storage>();
    join_chain();
    const task_source tasks(job);
    for (;;) {
        const task part = tasks.next(job);
        if (part.keypoint < 0)
            return;
        const cvp_window window = job.windows[part.keypoint];
        if (window.side % SIDE == 0)
            reduce_part<whole_cells>(job, part, window, band);
        else
            reduce_part<cut_cells>(job, part, window, band);
    }
}

} // namespace

void cvp_launch_area_patches(cvp_chain chain, cvp_describe_grid grid, const cvp_patch_job *job) {
    launch_chained(chain, area_patches, grid.blocks, grid.warps * WARP, grid.warps * sizeof(band_storage), *job);
}
