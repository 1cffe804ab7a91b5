/* The two ends of a link in a cvp_chain. */
#ifndef GPU_RUNTIME_CHAIN_CUH
#define GPU_RUNTIME_CHAIN_CUH

#include "gpu/runtime/chain.h"

/* Before a chained kernel touches what the kernel before it writes, or writes what that one reads. Some thread must
 * call it even so, or the next kernel's wait would not cover that one. Do not read its results with __ldg, which may be
 * moved above this. */
__device__ inline void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/* Lets the next kernel be set up, once every block has come here. */
__device__ inline void admit_next_kernel() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/* In this order, the next kernel starts only once all but this one have ended. */
__device__ inline void join_chain() {
    await_earlier_kernels();
    admit_next_kernel();
}

/* A failure is left pending, as with <<< >>>. */
template <typename... Parameters, typename... Arguments>
void launch_chained(cvp_chain chain, void (*kernel)(Parameters...), dim3 grid, dim3 block, size_t shared_bytes,
                    const Arguments &...arguments) {
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config = {grid, block, shared_bytes, chain.stream, &early, chain.overlaps ? 1u : 0u};
    (void)cudaLaunchKernelEx(&config, kernel, arguments...);
}

#endif
