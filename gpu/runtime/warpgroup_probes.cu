/* Each warpgroup repeats one product on pseudo-random operands in shared memory. */
#include "gpu/runtime/matrix_operand.cuh"
#include "gpu/runtime/probes.h"
#include "gpu/runtime/warpgroup.cuh"

namespace {

template <typename Product>
__global__ void repeat_group_product(int32_t rounds, void *sink) {
#if CVP_HAS_WARPGROUPS
    using Sum = typename Product::Sum;
    constexpr int32_t ROW_BYTES = GROUP_ROWS * LINE_BYTES, STEPS = LINE_BYTES / GROUP_DEPTH, AT_ONCE = 8 * STEPS;
    __shared__ uint32_t words[(ROW_BYTES + GROUP_COLUMNS * LINE_BYTES + SWIZZLE_BYTES) / 4];
    for (uint32_t i = threadIdx.x; i < sizeof words / 4; i += blockDim.x)
        words[i] = matrix_operand<Sum>(i);
    publish_shared();
    __syncthreads();

    const uint64_t rows = operand_at(operand_start(words)), columns = operand_at(operand_start(words) + ROW_BYTES);
    Sum sums[GROUP_SUMS] = {};
    Product::pin(sums);
#pragma unroll 1
    for (int32_t done = 0; done < rounds * CVP_INSTRUCTIONS_PER_ROUND; done += AT_ONCE) {
        open_products();
#pragma unroll
        for (int32_t i = 0; i < AT_ONCE; i++)
            Product::start(sums, operand_after(rows, i % STEPS), operand_after(columns, i % STEPS), true);
        commit_products();
        await_products<1>();
    }
    await_products<0>();
    Product::pin(sums);
    if (sums[0] == 1)
        *static_cast<Sum *>(sink) = sums[0];
#endif
}

auto kernel_for(cvp_ceiling ceiling) {
    if (ceiling == CVP_CEILING_MATRIX_F16)
        return &repeat_group_product<f16_group_product>;
    return ceiling == CVP_CEILING_MATRIX_U8 ? &repeat_group_product<u8_group_product>
                                            : &repeat_group_product<bit_group_product>;
}

cudaError_t multiply_adds(cvp_ceiling ceiling, int32_t *per_thread) {
    const int32_t bits = ceiling == CVP_CEILING_MATRIX_F16 ? 16 : ceiling == CVP_CEILING_MATRIX_U8 ? 8 : 1;
    bool runs = false;
    const cudaError_t error = runs_warpgroup_code(kernel_for(ceiling), &runs);
    *per_thread = runs ? GROUP_SUMS * GROUP_DEPTH * 8 / bits : 0;
    return error;
}

void launch(cvp_launch_shape shape, cvp_ceiling ceiling, int32_t rounds, void *sink) {
    kernel_for(ceiling)<<<shape.blocks, shape.threads, 0, shape.stream>>>(rounds, sink);
}

} // namespace

const cvp_arithmetic_probe cvp_warpgroup_probe = {multiply_adds, launch};
