/* The arithmetic of each metric. `add` takes a 32-bit word of each row, which holds one, two or four elements; equal
 * padding in both adds nothing. No integer sum can overflow at the longest length. */
#ifndef GPU_MATCH_METRICS_CUH
#define GPU_MATCH_METRICS_CUH

#include <type_traits>

#include "gpu/match/score.h"

template <cvp_metric Id, typename Stored, typename Accumulator>
struct metric_types {
    static constexpr cvp_metric id = Id;
    using Element = Stored;
    using Sum = Accumulator;
    using Score = std::conditional_t<sizeof(Sum) == 8, uint64_t, uint32_t>;

    static __device__ Score score(Sum sum) {
        Score bits;
        memcpy(&bits, &sum, sizeof bits);
        return bits;
    }
};

struct l1_u8 : metric_types<CVP_L1_U8, uint8_t, uint32_t> {
    /* No intrinsic offers the form that also accumulates. */
    static __device__ Sum add(Sum sum, uint32_t a, uint32_t b) {
        asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
        return sum;
    }
};

struct l2_u8 : metric_types<CVP_L2_U8, uint8_t, uint32_t> {
    static __device__ Sum add(Sum sum, uint32_t a, uint32_t b) {
        const uint32_t differences = __vabsdiffu4(a, b);
        return __dp4a(differences, differences, sum);
    }
};

struct l1_u16 : metric_types<CVP_L1_U16, uint16_t, uint32_t> {
    static __device__ Sum add(Sum sum, uint32_t a, uint32_t b) {
        return __usad(a >> 16, b >> 16, __usad(a & 0xffff, b & 0xffff, sum));
    }
};

struct l2_u16 : metric_types<CVP_L2_U16, uint16_t, uint64_t> {
    static __device__ Sum add(Sum sum, uint32_t a, uint32_t b) {
        const uint32_t low = __usad(a & 0xffff, b & 0xffff, 0), high = __usad(a >> 16, b >> 16, 0);
        return sum + uint64_t(low) * low + uint64_t(high) * high;
    }
};

struct l1_s32 : metric_types<CVP_L1_S32, uint32_t, uint64_t> {
    static __device__ Sum add(Sum sum, uint32_t a, uint32_t b) {
        return sum + __sad(int32_t(a), int32_t(b), 0);
    }
};

struct l2_s32 : metric_types<CVP_L2_S32, uint32_t, double> {
    static __device__ Sum add(Sum sum, uint32_t a, uint32_t b) {
        const double difference = __sad(int32_t(a), int32_t(b), 0);
        return fma(difference, difference, sum);
    }
};

struct l1_f32 : metric_types<CVP_L1_F32, uint32_t, float> {
    static __device__ Sum add(Sum sum, uint32_t a, uint32_t b) {
        return sum + fabsf(__uint_as_float(a) - __uint_as_float(b));
    }
};

struct l2_f32 : metric_types<CVP_L2_F32, uint32_t, float> {
    static __device__ Sum add(Sum sum, uint32_t a, uint32_t b) {
        const float difference = __uint_as_float(a) - __uint_as_float(b);
        return fmaf(difference, difference, sum);
    }
};

struct hamming : metric_types<CVP_HAMMING, uint8_t, uint32_t> {
    static __device__ Sum add(Sum sum, uint32_t a, uint32_t b) {
        return sum + __popc(a ^ b);
    }
};

template <typename Metric>
__device__ inline typename Metric::Sum add_vector(typename Metric::Sum sum, uint4 a, uint4 b) {
    return Metric::add(Metric::add(Metric::add(Metric::add(sum, a.x, b.x), a.y, b.y), a.z, b.z), a.w, b.w);
}

/* Counting bits is slower than logic, so a carry-save adder first turns three words into two. */
template <>
__device__ inline uint32_t add_vector<hamming>(uint32_t sum, uint4 a, uint4 b) {
    const uint32_t x = a.x ^ b.x, y = a.y ^ b.y, z = a.z ^ b.z;
    uint32_t ones, twos; /* written out, because the compiler finds a longer form */
    asm("lop3.b32 %0, %1, %2, %3, 0x96;" : "=r"(ones) : "r"(x), "r"(y), "r"(z));
    asm("lop3.b32 %0, %1, %2, %3, 0xe8;" : "=r"(twos) : "r"(x), "r"(y), "r"(z));
    return sum + __popc(ones) + 2 * __popc(twos) + __popc(a.w ^ b.w);
}

/* Calls `visit` with a value of the metric's type. */
template <typename Visitor>
auto with_metric(cvp_metric metric, Visitor visit) {
    switch (metric) {
    case CVP_L1_U8:
        return visit(l1_u8{});
    case CVP_L2_U8:
        return visit(l2_u8{});
    case CVP_L1_U16:
        return visit(l1_u16{});
    case CVP_L2_U16:
        return visit(l2_u16{});
    case CVP_L1_S32:
        return visit(l1_s32{});
    case CVP_L2_S32:
        return visit(l2_s32{});
    case CVP_L1_F32:
        return visit(l1_f32{});
    case CVP_L2_F32:
        return visit(l2_f32{});
    case CVP_HAMMING:
        break;
    }
    return visit(hamming{});
}

#endif
