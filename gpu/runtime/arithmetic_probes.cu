/* Each thread runs independent chains of one instruction, so the rate is the unit's throughput, not its latency. */
#include "gpu/runtime/probes.h"

namespace {

constexpr int32_t chains = 8;

template <typename Real>
struct multiply_add {
    using value = Real;
    static __device__ Real step(Real x, Real operand) {
        return fma(x, operand, operand);
    }
};

struct absolute_difference {
    using value = uint32_t;
    static __device__ uint32_t step(uint32_t x, uint32_t operand) {
        return __sad(x, operand, x);
    }
};

struct byte_differences {
    using value = uint32_t;
    static __device__ uint32_t step(uint32_t x, uint32_t operand) {
        asm("vabsdiff4.u32.u32.u32.add %0, %0, %1, %0;" : "+r"(x) : "r"(operand));
        return x;
    }
};

/* The exclusive or runs on another, faster unit, and keeps the compiler from knowing that the count settles. */
struct population_count {
    using value = uint32_t;
    static __device__ uint32_t step(uint32_t x, uint32_t operand) {
        return __popc(x ^ operand);
    }
};

template <typename Instruction, typename Value = typename Instruction::value>
__global__ void repeat(int32_t rounds, Value operand, Value *sink) {
    Value x[chains];
    for (int32_t chain = 0; chain < chains; chain++)
        x[chain] = static_cast<Value>(threadIdx.x * chains + chain + 1);
#pragma unroll 1
    for (int32_t round = 0; round < rounds; round++) {
#pragma unroll
        for (int32_t i = 0; i < CVP_INSTRUCTIONS_PER_ROUND; i++)
            x[i % chains] = Instruction::step(x[i % chains], operand);
    }
    Value total = 0;
    for (int32_t chain = 0; chain < chains; chain++)
        total += x[chain];
    if (total == operand)
        *sink = total;
}

template <typename Instruction, typename Value = typename Instruction::value>
void launch(cvp_launch_shape shape, int32_t rounds, Value operand, void *sink) {
    repeat<Instruction><<<shape.blocks, shape.threads, 0, shape.stream>>>(rounds, operand, static_cast<Value *>(sink));
}

cudaError_t one_each(cvp_ceiling, int32_t *per_thread) {
    *per_thread = 1;
    return cudaSuccess;
}

void launch_for(cvp_launch_shape shape, cvp_ceiling ceiling, int32_t rounds, void *sink) {
    constexpr uint32_t bits = 0x9e3779b1u;
    switch (ceiling) {
    case CVP_CEILING_F32:
        return launch<multiply_add<float>>(shape, rounds, -0.9999f, sink);
    case CVP_CEILING_F64:
        return launch<multiply_add<double>>(shape, rounds, -0.9999, sink);
    case CVP_CEILING_INT32:
        return launch<absolute_difference>(shape, rounds, bits, sink);
    case CVP_CEILING_BYTE_DIFFERENCE:
        return launch<byte_differences>(shape, rounds, bits, sink);
    case CVP_CEILING_POPCOUNT:
        return launch<population_count>(shape, rounds, bits, sink);
    default:
        return;
    }
}

} // namespace

const cvp_arithmetic_probe cvp_thread_probe = {one_each, launch_for};
