/* Both integer distances are |q| + |t| - 2 q.t, where |x| is x.x: the sum of squares, or the number of set bits.
 *
 * One query's train rows are ranked by a signed key: |t| - 2 q.t in the high bits, and in the low bits the row's number
 * within a span of rows, counted from 1. A row's term holds all but the product, so a key costs one multiply-add. */
#ifndef GPU_MATCH_TENSOR_KEYS_CUH
#define GPU_MATCH_TENSOR_KEYS_CUH

#include "gpu/match/tensor/neighbours.cuh"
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

/* These take `one` key and `count` others. On sm_90 a minimum of three is one instruction. */
__device__ __forceinline__ int32_t lowest_key(int32_t one, const int32_t *others, int32_t count) {
#pragma unroll
    for (int32_t i = 0; i < count; i++)
        one = min(one, others[i]);
    return one;
}

/* Some key must be higher than `last`, or all equal to it. The gaps of the rest wrap to larger ones. On sm_90 a gap and
 * its minimum are one instruction. */
__device__ __forceinline__ int32_t key_after(int32_t last, int32_t one, const int32_t *others, int32_t count) {
    const uint32_t shift = ~uint32_t(last);
    uint32_t gap = uint32_t(one) + shift;
#pragma unroll
    for (int32_t i = 0; i < count; i++)
        gap = min(gap, uint32_t(others[i]) + shift);
    return int32_t(gap - shift);
}

#endif
