#ifndef GPU_TEMPLATE_BYTE_PRODUCT_CUH
#define GPU_TEMPLATE_BYTE_PRODUCT_CUH

#include <cstdint>

namespace cvp::scores {

/* sums (16 x 8) += a (16 x 32) b (32 x 8), on unsigned bytes and modulo 2^32. sm_75 does it in quarters. */
__device__ inline void multiply_bytes(uint32_t (&sums)[4], const uint32_t (&a)[4], uint2 b) {
#if __CUDA_ARCH__ >= 800
    asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                 : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b.x), "r"(b.y));
#else
#pragma unroll
    for (int32_t i = 0; i < 4; i++)
        asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0,%1}, {%2}, {%3}, {%0,%1};"
                     : "+r"(sums[i % 2 * 2]), "+r"(sums[i % 2 * 2 + 1])
                     : "r"(a[i]), "r"(i < 2 ? b.x : b.y));
#endif
}

} // namespace cvp::scores

#endif
