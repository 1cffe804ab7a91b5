/* What the matrix probes multiply. It is pseudo-random, since zeros draw less power and may be clocked faster. */
#ifndef GPU_RUNTIME_MATRIX_OPERAND_CUH
#define GPU_RUNTIME_MATRIX_OPERAND_CUH

#include <stdint.h>
#include <type_traits>

/* For sums of floats, two halves of either sign from 1/2 to 1. */
template <typename Sum>
__device__ uint32_t matrix_operand(uint32_t index) {
    const uint32_t bits = (index + 1) * 0x9e3779b1u;
    return std::is_same_v<Sum, float> ? (bits & 0x83ff83ffu) | 0x38003800u : bits;
}

#endif
