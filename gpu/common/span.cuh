/* A few neighbouring values at any address, fetched as aligned vectors. */
#ifndef GPU_COMMON_SPAN_CUH
#define GPU_COMMON_SPAN_CUH

#include "gpu/common/pack.cuh"

namespace cvp {

/* `load` and `values` are two steps, so that a caller can start many loads before it waits for the first. */
template <typename T, int N>
struct span {
    static constexpr int SIZE = sizeof(T), BYTES = N * SIZE, CHUNK = N == 1 ? SIZE : BYTES <= 12 ? 8 : 16;

    /* `load` may read this many values before the span, and as many after it. They must lie in the view. */
    static constexpr int OVERHANG = CHUNK / SIZE - 1, CHUNKS = (BYTES + OVERHANG * SIZE + CHUNK - 1) / CHUNK;

    using chunk = pack<T, CHUNK / SIZE>;
    chunk chunks[CHUNKS];
    uint32_t skew;

    __device__ void load(const uint8_t *from) {
        const uintptr_t address = reinterpret_cast<uintptr_t>(from);
        const uint8_t *aligned = reinterpret_cast<const uint8_t *>(address & ~uintptr_t(CHUNK - 1));
        __builtin_assume(__isGlobal(aligned));
        skew = static_cast<uint32_t>(address) % CHUNK;
#pragma unroll
        for (int i = 0; i < CHUNKS; i++) {
            chunks[i] = {};
            if (i * CHUNK < BYTES || static_cast<int>(skew) > i * CHUNK - BYTES)
                chunks[i].load(aligned + i * CHUNK);
        }
    }

    __device__ pack<T, N> values() const {
        if constexpr (N == 1) {
            return chunks[0];
        } else {
            uint32_t words[CHUNKS * chunk::WORDS + 1] = {};
#pragma unroll
            for (int i = 0; i < CHUNKS * chunk::WORDS; i++)
                words[i] = chunks[i / chunk::WORDS].words[i % chunk::WORDS];
            return pack_at<T, N, CHUNK>(words, skew);
        }
    }
};

} // namespace cvp

#endif
