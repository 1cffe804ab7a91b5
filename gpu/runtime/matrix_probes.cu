/* Each warp runs independent chains of one mma.sync instruction on operands in registers. */
#include "gpu/runtime/matrix_operand.cuh"
#include "gpu/runtime/probes.h"

namespace {

constexpr int32_t chains = 8, first_architecture = 80;

/* An instruction multiplies 16 x depth by depth x 8. */
struct f16_product {
    using sum = float;
    static constexpr int32_t depth = 16, last_architecture = INT32_MAX;
    static __device__ void step(sum (&d)[4], const uint32_t (&x)[6]) {
#if __CUDA_ARCH__ >= 800
        asm volatile(
            "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
            : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
            : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(x[4]), "r"(x[5]));
#endif
    }
};

struct u8_product {
    using sum = uint32_t;
    static constexpr int32_t depth = 32, last_architecture = INT32_MAX;
    static __device__ void step(sum (&d)[4], const uint32_t (&x)[6]) {
#if __CUDA_ARCH__ >= 800
        asm volatile(
            "mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
            : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
            : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(x[4]), "r"(x[5]));
#endif
    }
};

/* Later architectures accept this instruction, but emulate it. */
struct b1_product {
    using sum = uint32_t;
    static constexpr int32_t depth = 256, last_architecture = 90;
    static __device__ void step(sum (&d)[4], const uint32_t (&x)[6]) {
#if __CUDA_ARCH__ >= 800 && __CUDA_ARCH__ <= 900
        asm volatile("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
                     "{%0,%1,%2,%3};"
                     : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
                     : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(x[4]), "r"(x[5]));
#endif
    }
};

template <typename Product>
__global__ void repeat_product(int32_t rounds, void *sink) {
    using sum = typename Product::sum;
    uint32_t operands[6];
    for (uint32_t i = 0; i < 6; i++)
        operands[i] = matrix_operand<sum>(threadIdx.x * 6 + i);
    sum sums[chains][4];
    for (int32_t i = 0; i < 4 * chains; i++)
        sums[i / 4][i % 4] = static_cast<sum>(threadIdx.x + i);
#pragma unroll 1
    for (int32_t round = 0; round < rounds; round++) {
#pragma unroll
        for (int32_t i = 0; i < CVP_INSTRUCTIONS_PER_ROUND; i++)
            Product::step(sums[i % chains], operands);
    }
    sum total = 0;
    for (int32_t i = 0; i < 4 * chains; i++)
        total += sums[i / 4][i % 4];
    if (total == 1)
        *static_cast<sum *>(sink) = total;
}

struct probe {
    void (*kernel)(int32_t rounds, void *sink);
    int32_t depth, last_architecture;
};

template <typename Product>
probe probe_of() {
    return {repeat_product<Product>, Product::depth, Product::last_architecture};
}

probe probe_for(cvp_ceiling ceiling) {
    if (ceiling == CVP_CEILING_MATRIX_F16)
        return probe_of<f16_product>();
    return ceiling == CVP_CEILING_MATRIX_U8 ? probe_of<u8_product>() : probe_of<b1_product>();
}

cudaError_t multiply_adds(cvp_ceiling ceiling, int32_t *per_thread) {
    const probe chosen = probe_for(ceiling);
    cudaFuncAttributes loaded = {};
    const cudaError_t error = cudaFuncGetAttributes(&loaded, chosen.kernel);
    /* The source was compiled for ptxVersion, which may be older than the card's own binaryVersion. */
    const bool present = loaded.ptxVersion >= first_architecture && loaded.binaryVersion <= chosen.last_architecture;
    *per_thread = present ? 16 * 8 * chosen.depth / 32 : 0;
    return error;
}

void launch(cvp_launch_shape shape, cvp_ceiling ceiling, int32_t rounds, void *sink) {
    probe_for(ceiling).kernel<<<shape.blocks, shape.threads, 0, shape.stream>>>(rounds, sink);
}

} // namespace

const cvp_arithmetic_probe cvp_warp_probe = {multiply_adds, launch};
