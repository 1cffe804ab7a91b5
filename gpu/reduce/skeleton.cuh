/* The two kernels of every reduction. `gather` leaves a partial result per block and output, and `finish` merges them
 * with a block per output. No order of merging depends on timing, so every run gives the same bits.
 *
 * An operation is one thread's state, and has
 *   Element, Partial         the types that it reads and leaves
 *   MASK_WORDS               the words of mask that a vector can need
 *   add(selection, position) takes a vector, whose first element is at `position` in row order
 *   partial(output, phase)   what the thread has found
 * An ending has Partial, a Total that can hold any number of them, and write(job, output, total).
 * Partial and Total start as the neutral value, and have merge(other). */
#ifndef GPU_REDUCE_SKELETON_CUH
#define GPU_REDUCE_SKELETON_CUH

#include "gpu/reduce/launch.h"
#include "gpu/reduce/vectors.cuh"
#include "gpu/runtime/chain.cuh"

namespace reduction {

constexpr int32_t WARP = 32;
constexpr int32_t FINISH_THREADS = 256;

/* The result is in lane 0. */
template <typename Value>
__device__ Value merge_warp(Value value) {
#pragma unroll
    for (int32_t distance = WARP / 2; distance > 0; distance /= 2) {
        uint32_t words[sizeof(Value) / 4];
        memcpy(words, &value, sizeof value);
#pragma unroll
        for (uint32_t &word : words)
            word = __shfl_xor_sync(~0u, word, distance);
        Value other;
        memcpy(&other, words, sizeof other);
        value.merge(other);
    }
    return value;
}

/* Merges value_of(output) over the block. Thread i gets the result of output i. */
template <typename Value, typename Source>
__device__ Value merge_block(uint32_t outputs, Source value_of) {
    __shared__ uint4 storage[CVP_REDUCE_MOST_OUTPUTS][CVP_REDUCE_MOST_THREADS / WARP];
    static_assert(sizeof(Value) <= sizeof(uint4));
#pragma unroll 1
    for (uint32_t output = 0; output < outputs; output++) {
        const Value value = merge_warp(value_of(output));
        if (threadIdx.x % WARP == 0)
            memcpy(&storage[output][threadIdx.x / WARP], &value, sizeof value);
    }
    __syncthreads();
    Value total;
    if (threadIdx.x < outputs)
#pragma unroll 4
        for (uint32_t warp = 0; warp < blockDim.x / WARP; warp++) {
            Value value;
            memcpy(&value, &storage[threadIdx.x][warp], sizeof value);
            total.merge(value);
        }
    return total;
}

struct Cursor {
    const uint8_t *src, *mask;
    int64_t position;

    template <bool MASKED>
    __device__ void step(const cvp_reduce_axis &axis) {
        src += axis.src_step;
        position += axis.position_step;
        if (MASKED)
            mask += axis.mask_step;
    }
};

/* Reads `steps` vectors along an axis, several at a time: memory is only busy with many loads in flight. A short
 * last batch reads its last vector again and keeps none of it, which leaves no branch between the loads. */
template <bool MASKED, bool ALIGNED, typename Operation, typename Spreader>
__device__ void read_line(Operation &operation, const Spreader &spreader, Cursor at, const cvp_reduce_axis &axis,
                          int32_t steps) {
    constexpr int32_t BATCH = !MASKED ? 4 : Operation::MASK_WORDS == 1 ? 3 : 2;
#pragma unroll 1
    for (; steps > 0; steps -= BATCH) {
        Window<4> values[BATCH];
        Window<Operation::MASK_WORDS> masks[BATCH];
        Cursor cursors[BATCH];
#pragma unroll
        for (int32_t i = 0; i < BATCH; i++) {
            cursors[i] = at;
            if (ALIGNED)
                values[i].low = load_aligned<4>(at.src);
            else
                values[i].load(at.src);
            if (MASKED)
                masks[i].load(at.mask);
            if (i + 1 < steps)
                at.step<MASKED>(axis);
        }
#pragma unroll
        for (int32_t i = 0; i < BATCH; i++) {
            Vector keep = MASKED ? spreader.spread(masks[i].shifted(cursors[i].mask)) : Vector{{~0u, ~0u, ~0u, ~0u}};
#pragma unroll
            for (uint32_t &word : keep.word)
                word &= i < steps ? ~0u : 0;
            operation.add({ALIGNED ? values[i].low : values[i].shifted(cursors[i].src), keep}, cursors[i].position);
        }
    }
}

template <bool MASKED, typename Operation>
__device__ void read_body(Operation &operation, const cvp_reduce_job &job, uint32_t thread, const Phase &phase) {
    using T = typename Operation::Element;
    const uint32_t x = thread % job.across.threads, y = thread / job.across.threads;
    if (y >= job.down.threads || job.body_vectors == 0)
        return;
    const uint32_t first = (job.head_vectors + x) * ELEMENTS<T>;
    Cursor at = {job.src + y * job.src_pitch + first * sizeof(T),
                 MASKED ? job.mask + y * job.mask_pitch + first / job.channels : nullptr, y * job.row_elements + first};
    const int32_t across = job.across.steps + (x < job.across.longer), down = job.down.steps + (y < job.down.longer);
    const cvp_reduce_axis &inner = job.down_first ? job.down : job.across;
    const cvp_reduce_axis &outer = job.down_first ? job.across : job.down;
    const int32_t steps = job.down_first ? down : across;
    const MaskSpreader<T, Operation::MASK_WORDS> spreader(phase);
#pragma unroll 1
    for (int32_t lines = job.down_first ? across : down; lines > 0; lines--, at.step<MASKED>(outer))
        if (!MASKED && job.aligned)
            read_line<false, true>(operation, spreader, at, inner, steps);
        else
            read_line<MASKED, false>(operation, spreader, at, inner, steps);
}

template <bool MASKED, typename Operation>
__device__ void read_edges(Operation &operation, const cvp_reduce_job &job, uint32_t thread, const Phase &phase) {
    using T = typename Operation::Element;
    if (thread >= job.edge_rows * job.edge_vectors)
        return;
    const uint32_t x = thread % job.edge_vectors;
    const int64_t first = (x < job.head_vectors ? x : x + job.body_vectors) * ELEMENTS<T>;
    if (first >= job.row_elements)
        return;
#pragma unroll 1
    for (int64_t row = thread / job.edge_vectors; row < job.rows; row += job.edge_rows)
        operation.add(load_edge<T>(job, row, first, phase, MASKED), row * job.row_elements + first);
}

template <typename Operation, bool MASKED>
__global__ void __launch_bounds__(CVP_REDUCE_MOST_THREADS, CVP_REDUCE_RESIDENT_THREADS / CVP_REDUCE_MOST_THREADS)
    gather(const __grid_constant__ cvp_reduce_job job, uint32_t outputs) {
    using Partial = typename Operation::Partial;
    static_assert(sizeof(Partial) <= CVP_REDUCE_PARTIAL_BYTES);
    admit_next_kernel();
    const uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;
    /* Every period of the channels divides 6. */
    const Phase phase(thread % 6 * ELEMENTS<typename Operation::Element>, job.channels);
    Operation operation;
    read_edges<MASKED>(operation, job, thread, phase);
    read_body<MASKED>(operation, job, thread, phase);
    const Partial partial =
        merge_block<Partial>(outputs, [&](uint32_t output) { return operation.partial(output, phase); });
    if (threadIdx.x < outputs)
        static_cast<Partial *>(job.partials)[threadIdx.x * job.blocks + blockIdx.x] = partial;
}

template <typename Ending>
__global__ void finish(const __grid_constant__ cvp_reduce_job job) {
    using Total = typename Ending::Total;
    await_earlier_kernels();
    const auto *partials = static_cast<const typename Ending::Partial *>(job.partials) + blockIdx.x * job.blocks;
    Total own;
#pragma unroll 4
    for (int32_t block = threadIdx.x; block < job.blocks; block += FINISH_THREADS)
        own.merge(Total{partials[block]});
    const Total total = merge_block<Total>(1, [&](uint32_t) { return own; });
    if (threadIdx.x == 0)
        Ending::write(job, blockIdx.x, total);
}

template <typename Operation, typename Ending, bool MASKED>
void launch(cudaStream_t stream, const cvp_reduce_job &job, uint32_t outputs) {
    gather<Operation, MASKED><<<job.blocks, job.threads, 0, stream>>>(job, outputs);
    launch_chained({stream, job.overlaps}, finish<Ending>, outputs, FINISH_THREADS, 0, job);
}

template <typename Operation, typename Ending>
void launch_any_mask(cudaStream_t stream, const cvp_reduce_job &job, uint32_t outputs) {
    (job.mask ? launch<Operation, Ending, true> : launch<Operation, Ending, false>)(stream, job, outputs);
}

/* Calls `visit` with a value of the depth's type. */
template <typename Visitor>
void with_depth(cvp_type type, Visitor visit) {
    switch (type) {
    case CVP_U8:
        return visit(uint8_t());
    case CVP_S8:
        return visit(int8_t());
    case CVP_U16:
        return visit(uint16_t());
    case CVP_S16:
        return visit(int16_t());
    case CVP_S32:
        return visit(int32_t());
    case CVP_F32:
        return visit(float());
    default:
        return visit(double());
    }
}

} // namespace reduction

#endif
