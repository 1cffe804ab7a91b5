/* The instructions of the tensor family. All need sm_80: a kernel guards its body with CVP_HAS_MATRIX_UNITS or
 * CVP_HAS_BIT_PRODUCTS, and the host asks cvp_tensor_obstacle before it launches one.
 *
 * Each product takes 32 bytes of 16 queries and of 8 train rows, and the three lay those bytes out alike. */
#ifndef GPU_MATCH_TENSOR_INSTRUCTIONS_CUH
#define GPU_MATCH_TENSOR_INSTRUCTIONS_CUH

#include <stdint.h>

#define CVP_HAS_MATRIX_UNITS (__CUDA_ARCH__ >= 800)
/* Later architectures only emulate the 1-bit product. */
#define CVP_HAS_BIT_PRODUCTS (__CUDA_ARCH__ >= 800 && __CUDA_ARCH__ <= 900)

#if CVP_HAS_MATRIX_UNITS
constexpr bool MATRIX_UNITS_COMPILED = true;
#else
constexpr bool MATRIX_UNITS_COMPILED = false;
#endif
#if CVP_HAS_BIT_PRODUCTS
constexpr bool BIT_PRODUCTS_COMPILED = true;
#else
constexpr bool BIT_PRODUCTS_COMPILED = false;
#endif

struct f16_product {
    using Sum = float;

    static __device__ void add(Sum (&sums)[4], const uint32_t (&a)[4], uint32_t b0, uint32_t b1) {
        asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
            : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
            : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
    }
};

struct u8_product {
    using Sum = int32_t;

    static __device__ void add(Sum (&sums)[4], const uint32_t (&a)[4], uint32_t b0, uint32_t b1) {
        asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
            : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
            : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
    }
};

struct bit_product {
    using Sum = int32_t;

    static __device__ void add(Sum (&sums)[4], const uint32_t (&a)[4], uint32_t b0, uint32_t b1) {
        asm("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
            "{%0,%1,%2,%3};"
            : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
            : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
    }
};

/* Lane l names a vector of shared memory. Its word i becomes word l % 4 of the vector that lane 8 i + l / 4 named. */
__device__ inline void load_matrices(uint32_t (&words)[4], const uint4 *vector) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "r"(uint32_t(__cvta_generic_to_shared(vector)))
                 : "memory");
}

/* Starts a copy to shared memory. */
__device__ inline void copy_vector(uint4 *to, const void *from) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
                 :
                 : "r"(uint32_t(__cvta_generic_to_shared(to))), "l"(from)
                 : "memory");
}

__device__ inline void commit_copies() {
    asm volatile("cp.async.commit_group;" ::: "memory");
}

/* Waits for this thread's copies, except those of its last `Pending` commits. */
template <int32_t Pending>
__device__ void await_copies() {
    asm volatile("cp.async.wait_group %0;" : : "n"(Pending) : "memory");
}

#endif
