/* Fetching 16 bytes of a row, and the mask that goes with them, from any address. */
#ifndef GPU_REDUCE_VECTORS_CUH
#define GPU_REDUCE_VECTORS_CUH

#include <cstring>
#include <type_traits>

#include "gpu/reduce/job.h"

namespace reduction {

template <typename T>
constexpr int32_t ELEMENTS = CVP_REDUCE_VECTOR_BYTES / sizeof(T);

/* The unsigned integer as wide as T. */
template <typename T>
using Bits = std::conditional_t<sizeof(T) <= 2, std::conditional_t<sizeof(T) == 1, uint8_t, uint16_t>,
                                std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>;

template <int32_t COUNT>
struct Words {
    uint32_t word[COUNT];
};
using Vector = Words<4>;

/* `keep` has all bits set in the elements that count, and none in the others. */
struct Selection {
    Vector values, keep;
};

template <typename T>
__device__ T element(const Vector &vector, int32_t index) {
    if constexpr (std::is_same_v<T, double>)
        return __hiloint2double(int32_t(vector.word[2 * index + 1]), int32_t(vector.word[2 * index]));
    else if constexpr (std::is_same_v<T, float>)
        return __uint_as_float(vector.word[index]);
    else
        return T(vector.word[index * sizeof(T) / 4] >> index * sizeof(T) % 4 * 8);
}

template <int32_t COUNT>
__device__ Words<COUNT> load_aligned(const uint8_t *from) {
    if constexpr (COUNT == 4) {
        const uint4 loaded = __ldg(reinterpret_cast<const uint4 *>(from));
        return {{loaded.x, loaded.y, loaded.z, loaded.w}};
    } else if constexpr (COUNT == 2) {
        const uint2 loaded = __ldg(reinterpret_cast<const uint2 *>(from));
        return {{loaded.x, loaded.y}};
    } else {
        return {{__ldg(reinterpret_cast<const uint32_t *>(from))}};
    }
}

/* The two aligned pieces around a misaligned one. Loading and shifting are apart, so that loads can overlap. */
template <int32_t COUNT>
struct Window {
    Words<COUNT> low, high;

    static __device__ uint32_t offset(const uint8_t *from) {
        return uint32_t(reinterpret_cast<uintptr_t>(from)) % (4 * COUNT);
    }

    __device__ void load(const uint8_t *from) {
        low = load_aligned<COUNT>(from - offset(from));
        high = load_aligned<COUNT>(from - offset(from) + 4 * COUNT);
    }

    /* Registers cannot be indexed, so whole words move by selects: two places, then one. */
    __device__ Words<COUNT> shifted(const uint8_t *from) const {
        uint32_t word[2 * COUNT];
#pragma unroll
        for (int32_t i = 0; i < COUNT; i++)
            word[i] = low.word[i], word[COUNT + i] = high.word[i];
#pragma unroll
        for (int32_t places = COUNT / 2; places > 0; places /= 2)
#pragma unroll
            for (int32_t i = 0; i < COUNT + places; i++)
                word[i] = offset(from) & 4 * places ? word[i + places] : word[i];
        Words<COUNT> piece;
#pragma unroll
        for (int32_t i = 0; i < COUNT; i++)
            piece.word[i] = __funnelshift_r(word[i], word[i + 1], 8 * offset(from));
        return piece;
    }
};

/* Which pixel and channel each element of a thread's vectors belongs to. */
struct Phase {
    uint32_t first_channel, channels, reciprocal;

    __device__ Phase(uint32_t first_element, uint32_t channel_count)
        : first_channel(first_element % channel_count), channels(channel_count), reciprocal(255 / channel_count + 1) {}

    /* Counted from the vector's first pixel. The product is an exact division for numbers this small. */
    __device__ uint32_t pixel(int32_t index) const {
        return (first_channel + index) * reciprocal >> 8;
    }
    __device__ uint32_t channel(int32_t index) const {
        return first_channel + index - pixel(index) * channels;
    }
};

/* Turns mask bytes, one per pixel, into the `keep` of a vector. */
template <typename T, int32_t MASK_WORDS>
struct MaskSpreader {
    Vector selectors = {};

    __device__ explicit MaskSpreader(const Phase &phase) {
#pragma unroll
        for (int32_t byte = 0; byte < CVP_REDUCE_VECTOR_BYTES; byte++)
            selectors.word[byte / 4] |= phase.pixel(byte / sizeof(T)) << byte % 4 * 4;
    }

    __device__ Vector spread(Words<MASK_WORDS> mask) const {
#pragma unroll
        for (uint32_t &word : mask.word)
            word = __vcmpne4(word, 0);
        if constexpr (MASK_WORDS == 4) {
            return mask;
        } else {
            Vector keep;
#pragma unroll
            for (int32_t i = 0; i < 4; i++)
                keep.word[i] = __byte_perm(mask.word[0], mask.word[MASK_WORDS - 1], selectors.word[i]);
            return keep;
        }
    }
};

/* Element by element, and nothing past the end of the row. `first` is an element of that row. */
template <typename T>
__device__ Selection load_edge(const cvp_reduce_job &job, int64_t row, int64_t first, const Phase &phase, bool masked) {
    const int64_t left = job.row_elements - first;
    const int32_t count = left < ELEMENTS<T> ? int32_t(left) : ELEMENTS<T>;
    const Bits<T> *src = reinterpret_cast<const Bits<T> *>(job.src + row * job.src_pitch) + first;
    const uint8_t *mask = masked ? job.mask + row * job.mask_pitch + first / phase.channels : nullptr;
    Bits<T> values[ELEMENTS<T>];
    uint8_t selected[ELEMENTS<T>];
#pragma unroll
    for (int32_t i = 0; i < ELEMENTS<T>; i++) {
        values[i] = i < count ? __ldg(src + i) : 0;
        selected[i] = masked && i < count ? __ldg(mask + phase.pixel(i)) : i < count;
    }
    Selection edge = {};
#pragma unroll
    for (int32_t i = 0; i < ELEMENTS<T>; i++) {
        const Bits<T> keep = selected[i] ? ~Bits<T>(0) : 0;
        if constexpr (sizeof(T) == 8) {
            edge.values.word[2 * i] = uint32_t(values[i]);
            edge.values.word[2 * i + 1] = uint32_t(values[i] >> 32);
            edge.keep.word[2 * i] = edge.keep.word[2 * i + 1] = uint32_t(keep);
        } else {
            edge.values.word[i * sizeof(T) / 4] |= uint32_t(values[i]) << i * sizeof(T) % 4 * 8;
            edge.keep.word[i * sizeof(T) / 4] |= uint32_t(keep) << i * sizeof(T) % 4 * 8;
        }
    }
    return edge;
}

} // namespace reduction

#endif
