/* Makes the rows that the filter multiplies, and their terms. */
#include "gpu/match/filter/kinds.cuh"
#include "gpu/match/filter/rounding.cuh"
#include "gpu/match/tensor/panels.cuh"

namespace {

constexpr int32_t THREADS = 256, MOST_FRAME_THREADS = 512;

__global__ void __launch_bounds__(MOST_FRAME_THREADS)
    frame_train_rows(const __grid_constant__ cvp_match_job job, cvp_frame frame) {
    admit_next_kernel();
    const auto element = [&job](int32_t probe, int32_t column) {
        const uint8_t *row = job.train.data + probed_row(probe, job.train_rows) * job.train.pitch;
        return job.train_rows > 0 ? reinterpret_cast<const float *>(row)[column] : 0.0f;
    };
    choose_frame(job.row_bytes / 4, element, frame.centre, frame.scale);
}

/* The row that this thread shares with ROW_LANES - 1 others. */
struct row_task {
    const uint8_t *from;
    uint8_t *rounded, *packed;
    float *term;
    int64_t number;
    int32_t vectors; /* 0 if the row only fills a tile */

    /* The queries come first in the count of rows, then the train rows, then the sample. */
    __device__ __forceinline__ row_task(const cvp_match_job &job, const cvp_filter &filter,
                                        const cvp_packing &packing) {
        int64_t row = int64_t(blockIdx.x) * (THREADS / ROW_LANES) + threadIdx.x / ROW_LANES;
        cvp_sample_order order = {1, 0, 0};
        cvp_input_rows source = job.query;
        cvp_rounded_rows target = filter.query;
        packed = packing.query;
        if (row >= target.padded_rows) {
            row -= target.padded_rows;
            source = job.train;
            target = filter.train;
            packed = packing.train;
            if (row >= target.padded_rows) {
                row -= target.padded_rows;
                order = filter.order;
                target = filter.sample;
                packed = nullptr;
            }
        }
        const uint32_t run = cvp_sampled_run(order, uint32_t(row) / CVP_SAMPLE_RUN);
        from = source.data + cvp_sample_position(order, run, int32_t(row)) * source.pitch;
        rounded = target.data;
        number = row;
        packed = packed ? packed + row * packing.pitch : nullptr;
        term = target.terms + row;
        vectors = row < target.rows ? (job.row_bytes + 15) / 16 : 0;
    }

    /* The `index`-th piece of that size in the rounded row. */
    template <typename Piece>
    __device__ Piece &piece(const cvp_filter &filter, int32_t index) const {
        const int32_t byte = index * sizeof(Piece);
        const int64_t offset =
            filter.in_panels ? panel_offset(number, byte, filter.pitch) : number * filter.pitch + byte;
        return *reinterpret_cast<Piece *>(rounded + offset);
    }
};

__device__ void empty_left_over(const cvp_filter &filter) {
    if (blockIdx.x == 0 && threadIdx.x == 0)
        *filter.left_over.count = 0;
}

template <bool Packs>
__global__ void __launch_bounds__(THREADS) round_rows(const __grid_constant__ cvp_match_job job,
                                                      const __grid_constant__ cvp_filter filter, cvp_packing packing) {
    const row_task row(job, filter, packing);
    if (threadIdx.x % ROW_LANES * LINE_BYTES < row.vectors * CVP_VECTOR_BYTES) /* while the frame is chosen */
        asm volatile("prefetch.global.L2 [%0];" : : "l"(row.from + threadIdx.x % ROW_LANES * LINE_BYTES));
    join_chain();
    const float4 *centre = reinterpret_cast<const float4 *>(filter.frame.centre);
    row_rounder rounder = {*filter.frame.scale};
    const auto round_vector = [&](int32_t vector) {
        const float4 values =
            Packs ? gather_four(reinterpret_cast<const float *>(row.from), 4 * vector, job.row_bytes / 4)
                  : __ldg(reinterpret_cast<const float4 *>(row.from) + vector);
        const float4 own_centre = centre[vector];
        if (Packs && row.packed)
            reinterpret_cast<float4 *>(row.packed)[vector] = values;
        return rounder.round_four(values, own_centre);
    };
#pragma unroll 4
    for (int32_t vector = threadIdx.x % ROW_LANES; vector < filter.pitch / 8; vector += ROW_LANES)
        row.piece<uint2>(filter, vector) = vector < row.vectors ? round_vector(vector) : uint2{0, 0};
    const float term = rounder.term(row.vectors > 0);
    if (threadIdx.x % ROW_LANES == 0)
        *row.term = term;
    empty_left_over(filter);
}

/* Integers need no rounding, and a squared norm is the distance from zeros. */
template <typename Metric>
__global__ void __launch_bounds__(THREADS) copy_rows(const __grid_constant__ cvp_match_job job,
                                                     const __grid_constant__ cvp_filter filter, cvp_packing packing) {
    const row_task row(job, filter, packing);
    join_chain();
    const uint4 zeros = {0, 0, 0, 0};
    uint32_t squared_norm = 0;
#pragma unroll 4
    for (int32_t vector = threadIdx.x % ROW_LANES; vector < filter.pitch / CVP_VECTOR_BYTES; vector += ROW_LANES) {
        const uint4 words = vector < row.vectors ? __ldg(reinterpret_cast<const uint4 *>(row.from) + vector) : zeros;
        row.piece<uint4>(filter, vector) = words;
        squared_norm = add_vector<Metric>(squared_norm, words, zeros);
    }
    squared_norm = lanes_sum<ROW_LANES>(squared_norm);
    if (threadIdx.x % ROW_LANES == 0)
        *row.term = row.vectors > 0 ? -0.5f * float(squared_norm) : -INFINITY;
    empty_left_over(filter);
}

} // namespace

void cvp_launch_rounding(cvp_chain chain, const cvp_match_job *job, const cvp_filter *filter, cvp_packing packing) {
    auto kernel = job->metric == CVP_HAMMING ? copy_rows<hamming> : copy_rows<l2_u8>;
    if (job->metric == CVP_L2_F32) {
        const uint32_t columns = uint32_t(cvp_min(cvp_round_up(job->row_bytes / 4, WARP), MOST_FRAME_THREADS));
        frame_train_rows<<<1, columns, 0, chain.stream>>>(*job, filter->frame);
        kernel = packing.query || packing.train ? round_rows<true> : round_rows<false>;
    }
    /* Integers follow the caller's work, or the packing, and are read with __ldg. */
    chain.overlaps &= job->metric == CVP_L2_F32;
    /* Padded counts are whole blocks. */
    const int64_t rows = int64_t(filter->query.padded_rows) + filter->train.padded_rows + filter->sample.padded_rows;
    launch_chained(chain, kernel, uint32_t(rows / (THREADS / ROW_LANES)), THREADS, 0, *job, *filter, packing);
}
