/* Consecutive values held in registers as they lie in memory. Every index is a constant once loops are unrolled. */
#ifndef GPU_COMMON_PACK_CUH
#define GPU_COMMON_PACK_CUH

#include <stdint.h>

#include <type_traits>

namespace cvp {

/* In a pack of less than a word, the word's other bits mean nothing. */
template <typename T, int N>
struct pack {
    static constexpr int SIZE = sizeof(T), BYTES = N * SIZE, WORDS = (BYTES + 3) / 4;
    uint32_t words[WORDS];

    /* `from` is aligned to the pack's size. */
    __device__ void load(const uint8_t *from) {
        if constexpr (BYTES == 16) {
            const uint4 vector = *reinterpret_cast<const uint4 *>(from);
            words[0] = vector.x, words[1] = vector.y, words[2] = vector.z, words[3] = vector.w;
        } else if constexpr (BYTES == 8) {
            const uint2 vector = *reinterpret_cast<const uint2 *>(from);
            words[0] = vector.x, words[1] = vector.y;
        } else {
            words[0] = *reinterpret_cast<const scalar *>(from);
        }
    }

    __device__ void store(uint8_t *to) const {
        if constexpr (BYTES == 16)
            *reinterpret_cast<uint4 *>(to) = make_uint4(words[0], words[1], words[2], words[3]);
        else if constexpr (BYTES == 8)
            *reinterpret_cast<uint2 *>(to) = make_uint2(words[0], words[1]);
        else
            *reinterpret_cast<scalar *>(to) = static_cast<scalar>(words[0]);
    }

    __device__ T get(int i) const {
        if constexpr (std::is_same_v<T, double>)
            return __hiloint2double(words[2 * i + 1], words[2 * i]);
        else if constexpr (std::is_same_v<T, float>)
            return __uint_as_float(words[i]);
        else
            return static_cast<T>(words[i * SIZE / 4] >> (i * SIZE % 4 * 8));
    }

    /* Values are set in rising order: the first of a word clears the others. */
    __device__ void set(int i, T value) {
        if constexpr (std::is_same_v<T, double>) {
            words[2 * i] = __double2loint(value), words[2 * i + 1] = __double2hiint(value);
        } else if constexpr (std::is_same_v<T, float>) {
            words[i] = __float_as_uint(value);
        } else {
            const uint32_t bits = static_cast<std::make_unsigned_t<T>>(value);
            const int word = i * SIZE / 4, shift = i * SIZE % 4 * 8;
            words[word] = shift ? words[word] | bits << shift : bits;
        }
    }

  private:
    using scalar = std::conditional_t<BYTES == 4, uint32_t, std::conditional_t<BYTES == 2, uint16_t, uint8_t>>;
};

/* The pack that starts `bytes` into `words`, which it overwrites. `bytes` is a whole number of values below LIMIT, a
 * power of two. Registers cannot be indexed, so each bit of the distance is a round of selects. */
template <typename T, int N, int LIMIT, int COUNT>
__device__ pack<T, N> pack_at(uint32_t (&words)[COUNT], uint32_t bytes) {
    constexpr int SIZE = sizeof(T);
    if constexpr (LIMIT > 4 && LIMIT > SIZE) {
        constexpr int STEP = LIMIT / 8;
#pragma unroll
        for (int i = 0; i < COUNT - STEP; i++) {
            const uint32_t near = words[i], far = words[i + STEP];
            words[i] = bytes & (4 * STEP) ? far : near;
        }
        return pack_at<T, N, LIMIT / 2>(words, bytes);
    } else {
        pack<T, N> result;
#pragma unroll
        for (int i = 0; i < result.WORDS; i++)
            result.words[i] = SIZE < 4 ? __funnelshift_r(words[i], words[i + 1], 8 * bytes) : words[i];
        return result;
    }
}

} // namespace cvp

#endif
