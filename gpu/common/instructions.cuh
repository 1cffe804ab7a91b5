/* PTX instructions that have no intrinsic, or none without a large header. */
#ifndef GPU_COMMON_INSTRUCTIONS_CUH
#define GPU_COMMON_INSTRUCTIONS_CUH

#include <stdint.h>

namespace cvp {

/* As __byte_perm, but a nibble with this bit fills its byte with the chosen byte's sign. */
constexpr uint32_t SIGN_OF = 8;

__device__ inline uint32_t permute(uint32_t low, uint32_t high, uint32_t nibbles) {
    uint32_t word;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(nibbles));
    return word;
}

/* Two values saturated to 8 bits, below the low half of `above`. */
__device__ inline uint32_t saturate_to_bytes(bool is_signed, int32_t first, int32_t second, uint32_t above) {
    uint32_t word;
    if (is_signed)
        asm("cvt.pack.sat.s8.s32.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(second), "r"(first), "r"(above));
    else
        asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(second), "r"(first), "r"(above));
    return word;
}

__device__ inline uint32_t saturate_to_shorts(bool is_signed, int32_t first, int32_t second) {
    uint32_t word;
    if (is_signed)
        asm("cvt.pack.sat.s16.s32 %0, %1, %2;" : "=r"(word) : "r"(second), "r"(first));
    else
        asm("cvt.pack.sat.u16.s32 %0, %1, %2;" : "=r"(word) : "r"(second), "r"(first));
    return word;
}

__device__ inline uint16_t float_to_half(float value) {
    uint16_t half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
    return half;
}

__device__ inline float half_to_float(uint16_t half) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half));
    return value;
}

} // namespace cvp

#endif
