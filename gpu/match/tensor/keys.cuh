/* Both integer distances are |q| + |t| - 2 q.t, where |x| is x.x: the sum of squares, or the number of set bits.
 *
 * One query's train rows are ranked by a signed key: |t| - 2 q.t in the high bits, and in the low bits the row's number
 * within a span of rows, counted from 1. A row's term holds all but the product, so a key costs one multiply-add. */
#ifndef GPU_MATCH_TENSOR_KEYS_CUH
#define GPU_MATCH_TENSOR_KEYS_CUH

#include "gpu/match/sinks.cuh"
#include "gpu/match/tensor/product.cuh"

struct bit_metric {
    using Instruction = bit_product;
    static constexpr bool COMPILED = BIT_PRODUCTS_COMPILED;
    static constexpr int64_t MOST_PER_BYTE = 8;

    static constexpr int32_t row_bits(int32_t) {
        return 16;
    }

    static __device__ uint32_t norm(uint32_t word) {
        return __popc(word);
    }
};

struct byte_metric {
    using Instruction = u8_product;
    static constexpr bool COMPILED = MATRIX_UNITS_COMPILED;
    static constexpr int64_t MOST_PER_BYTE = 255 * 255;

    static constexpr int32_t row_bits(int32_t row_bytes) {
        return row_bytes <= 128 ? 8 : row_bytes == 256 ? 7 : 6;
    }

    static __device__ uint32_t norm(uint32_t word) {
        return __dp4a(word, word, 0u);
    }
};

template <typename Metric, int32_t RowBytes>
struct key_format : Metric {
    static constexpr int32_t ROW_BYTES = RowBytes;
    static constexpr int32_t ROW_BITS = Metric::row_bits(RowBytes);
    static constexpr int32_t ROW_MASK = (1 << ROW_BITS) - 1;
    static constexpr int32_t SPAN = 1 << (ROW_BITS - 1);
    /* Above the key of every row that exists, and below that of every row that does not. */
    static constexpr int32_t END = INT32_MAX & ~ROW_MASK;
    static_assert(Metric::MOST_PER_BYTE * RowBytes < END >> ROW_BITS, "every key must fit");

    static __device__ int32_t term(uint32_t norm, int32_t position) {
        return int32_t(norm << ROW_BITS) + position % SPAN + 1;
    }

    static __device__ int32_t key(int32_t product, uint32_t term) {
        return int32_t(term - (uint32_t(product) << (ROW_BITS + 1)));
    }

    static __device__ uint32_t score(int32_t key, uint32_t query_norm) {
        return uint32_t(key >> ROW_BITS) + query_norm;
    }

    /* Keys below this have a lower score. */
    static __device__ int32_t bound(uint32_t score, uint32_t query_norm) {
        constexpr uint32_t HIGHEST = END >> ROW_BITS;
        return int32_t((min(score, HIGHEST + query_norm) - query_norm) << ROW_BITS);
    }

    /* Of the lane's i-th query. All lanes call it. */
    template <typename Product>
    static __device__ __forceinline__ uint32_t query_norm(Product &warp, int32_t i) {
        uint32_t sum = 0;
#pragma unroll
        for (int32_t vector = 0; vector < RowBytes / CVP_VECTOR_BYTES; vector++)
            sum += Metric::norm(warp.query_word(i, vector));
        return lanes_sum<4>(sum);
    }
};

struct lowest_two_keys {
    int32_t lowest, next;
};

/* Of `one` and `count` others. Keys differ unless they stand for no row, so only the lowest has a gap that wraps to the
 * largest. On sm_90 a gap and its minimum are one instruction, and so is a minimum of three. */
__device__ __forceinline__ lowest_two_keys lowest_two_of(int32_t one, const int32_t *others, int32_t count) {
    int32_t lowest = one;
#pragma unroll
    for (int32_t i = 0; i < count; i++)
        lowest = min(lowest, others[i]);
    const uint32_t shift = ~uint32_t(lowest);
    uint32_t gap = uint32_t(one) + shift;
#pragma unroll
    for (int32_t i = 0; i < count; i++)
        gap = min(gap, uint32_t(others[i]) + shift);
    return {lowest, int32_t(gap - shift)};
}

/* A score above a position, so that these order as neighbours do. */
using ranked = uint64_t;

constexpr ranked NO_NEIGHBOUR = UINT64_MAX;

__device__ inline ranked rank_of(uint32_t score, uint32_t position) {
    return ranked(score) << 32 | position;
}

/* From one lane: one slot of the query's outputs if it saw all train rows, else of the slice's list. */
__device__ inline void deliver_slot(sink_site site, int32_t slot, ranked neighbour) {
    const uint32_t score = uint32_t(neighbour >> 32);
    const uint32_t position = score < site.job.cutoff ? uint32_t(neighbour) : NO_POSITION;
    if (site.lists.slices == 1)
        write_neighbour(site.job, site.query, slot, score, position);
    else
        site.entries<uint32_t>()[slot] = {score, position};
}

__device__ inline int32_t slots_to_deliver(sink_site site) {
    return site.lists.slices == 1 ? site.job.slots : site.job.keep;
}

/* Among the four lanes that share a query. */
__device__ inline void merge_lanes(ranked &best, ranked &second) {
#pragma unroll
    for (int32_t step = 1; step < 4; step *= 2) {
        const ranked other_best = __shfl_xor_sync(ALL_LANES, best, step);
        const ranked other_second = __shfl_xor_sync(ALL_LANES, second, step);
        second = min(min(second, other_second), max(best, other_best));
        best = min(best, other_best);
    }
}

__device__ inline void deliver_pair(sink_site site, ranked best, ranked second) {
#pragma unroll 1
    for (int32_t slot = 0; slot < slots_to_deliver(site); slot++)
        deliver_slot(site, slot, slot == 0 ? best : slot == 1 ? second : NO_NEIGHBOUR);
}

#endif
