/* The products that four warps of an sm_90 make together from shared memory, and the bulk copies that feed them. Only
 * machine code for sm_90a has them: a file that uses them is named in gpu/CMakeLists.txt, and guards its kernels'
 * bodies with CVP_HAS_WARPGROUPS. */
#ifndef GPU_RUNTIME_WARPGROUP_CUH
#define GPU_RUNTIME_WARPGROUP_CUH

#include <cuda_runtime_api.h>
#include <stdint.h>

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define CVP_HAS_WARPGROUPS 1
#else
#define CVP_HAS_WARPGROUPS 0
#endif

/* A product takes GROUP_DEPTH bytes of GROUP_ROWS rows and of GROUP_COLUMNS others. */
constexpr int32_t GROUP_WARPS = 4, GROUP_THREADS = 128, GROUP_ROWS = 64, GROUP_COLUMNS = 128, GROUP_DEPTH = 32;
constexpr int32_t GROUP_SUMS = GROUP_ROWS * GROUP_COLUMNS / GROUP_THREADS;

/* An operand has a line for each row, and starts at a multiple of SWIZZLE_BYTES. */
constexpr int32_t LINE_BYTES = 128, SWIZZLE_BYTES = 8 * LINE_BYTES;

__device__ inline uint32_t swizzled_offset(uint32_t row, uint32_t byte) {
    return row * LINE_BYTES + (byte ^ row % 8 * 16);
}

__device__ inline uint32_t shared_address(const void *pointer) {
    return uint32_t(__cvta_generic_to_shared(pointer));
}

/* Dynamic shared memory is aligned less, so ask for SWIZZLE_BYTES more. */
__device__ inline uint32_t operand_start(const void *shared) {
    return (shared_address(shared) + SWIZZLE_BYTES - 1) / SWIZZLE_BYTES * SWIZZLE_BYTES;
}

__device__ inline uint64_t operand_at(uint32_t address) {
    constexpr uint64_t SWIZZLES_LINES = uint64_t(1) << 62, UNUSED_STRIDE = 1 << 16;
    return SWIZZLES_LINES | uint64_t(SWIZZLE_BYTES / 16) << 32 | UNUSED_STRIDE | (address & 0x3ffff) / 16;
}

/* So many steps of GROUP_DEPTH into its lines. */
__device__ inline uint64_t operand_after(uint64_t operand, int32_t steps) {
    return operand + steps * GROUP_DEPTH / 16;
}

#define CVP_EIGHT(kind, first)                                                                                         \
    kind(sums[first]), kind(sums[first + 1]), kind(sums[first + 2]), kind(sums[first + 3]), kind(sums[first + 4]),     \
        kind(sums[first + 5]), kind(sums[first + 6]), kind(sums[first + 7])
#define CVP_GROUP_SUMS(kind)                                                                                           \
    CVP_EIGHT(kind, 0), CVP_EIGHT(kind, 8), CVP_EIGHT(kind, 16), CVP_EIGHT(kind, 24), CVP_EIGHT(kind, 32),             \
        CVP_EIGHT(kind, 40), CVP_EIGHT(kind, 48), CVP_EIGHT(kind, 56)
#define CVP_GROUP_PRODUCT(kind, form, options)                                                                         \
    asm volatile("{.reg .pred adds; setp.ne.b32 adds, %66, 0; wgmma.mma_async.sync.aligned.m64n128" form               \
                 " {%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,"    \
                 "%26,%27,%28,%29,%30,%31,%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,%48,%49,"    \
                 "%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63}, %64, %65, adds" options ";}"               \
                 : CVP_GROUP_SUMS(kind)                                                                                \
                 : "l"(rows), "l"(columns), "r"(uint32_t(adds)))

/* `start` begins a product, which replaces the sums unless it `adds`. A warp has 16 of the rows, and sums[4 n ...] lie
 * as mma.sync lays out those of columns 8 n to 8 n + 7. */
struct f16_group_product {
    using Sum = float;

    static __device__ void start(Sum (&sums)[GROUP_SUMS], uint64_t rows, uint64_t columns, bool adds) {
        CVP_GROUP_PRODUCT("+f", "k16.f32.f16.f16", ", 1, 1, 0, 0");
    }

    static __device__ void pin(Sum (&sums)[GROUP_SUMS]) {
        asm volatile("" : CVP_GROUP_SUMS("+f")::"memory");
    }
};

struct integer_group_product {
    using Sum = int32_t;

    static __device__ void pin(Sum (&sums)[GROUP_SUMS]) {
        asm volatile("" : CVP_GROUP_SUMS("+r")::"memory");
    }
};

struct u8_group_product : integer_group_product {
    static __device__ void start(Sum (&sums)[GROUP_SUMS], uint64_t rows, uint64_t columns, bool adds) {
        CVP_GROUP_PRODUCT("+r", "k32.s32.u8.u8", "");
    }
};

struct bit_group_product : integer_group_product {
    static __device__ void start(Sum (&sums)[GROUP_SUMS], uint64_t rows, uint64_t columns, bool adds) {
        CVP_GROUP_PRODUCT("+r", "k256.s32.b1.b1.and.popc", "");
    }
};

#undef CVP_GROUP_PRODUCT
#undef CVP_GROUP_SUMS
#undef CVP_EIGHT

/* Products are started between these two. The compiler does not know when they write, so `pin` their sums before the
 * first is opened and after the last is awaited. */
__device__ inline void open_products() {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ inline void commit_products() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

/* Waits for all but the last `Pending` commits. */
template <int32_t Pending>
__device__ void await_products() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" : : "n"(Pending) : "memory");
}

/* From a whole warpgroup, whose threads then have so many registers. The second waits for others to call the first. */
template <int32_t Count>
__device__ void lower_registers() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" : : "n"(Count));
}

template <int32_t Count>
__device__ void raise_registers() {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" : : "n"(Count));
}

/* In shared memory. A phase ends when so many threads, and the bytes that they announced, have arrived. */
class phase_barrier {
  public:
    /* publish_shared and a barrier of the block must follow. */
    __device__ void start(int32_t arrivals) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" : : "r"(address()), "r"(arrivals) : "memory");
    }

    __device__ void arrive() {
        asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" : : "r"(address()) : "memory");
    }

    __device__ void arrive_and_announce(uint32_t bytes) {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                     :
                     : "r"(address()), "r"(bytes)
                     : "memory");
    }

    /* Addresses and size are multiples of 16. */
    __device__ void copy(uint32_t to, const void *from, uint32_t bytes) {
        asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                     :
                     : "r"(to), "l"(from), "r"(bytes), "r"(address())
                     : "memory");
    }

    /* Phases are even and odd in turn. A new barrier has just ended an odd one. */
    __device__ void await(uint32_t parity) {
        for (uint32_t ended = 0; !ended;) {
            asm volatile("{.reg .pred ended; mbarrier.try_wait.parity.shared::cta.b64 ended, [%1], %2;"
                         "selp.b32 %0, 1, 0, ended;}"
                         : "=r"(ended)
                         : "r"(address()), "r"(parity)
                         : "memory");
        }
    }

  private:
    uint64_t state;

    __device__ uint32_t address() const {
        return shared_address(&state);
    }
};

/* Makes this thread's writes to shared memory visible to bulk copies and products. */
__device__ inline void publish_shared() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/* Whether the device runs the body of a kernel whose only static shared memory is declared behind the guard. */
template <typename Kernel>
cudaError_t runs_warpgroup_code(Kernel *kernel, bool *runs) {
    cudaFuncAttributes loaded = {};
    const cudaError_t error = cudaFuncGetAttributes(&loaded, kernel);
    *runs = loaded.sharedSizeBytes > 0;
    return error;
}

#endif
