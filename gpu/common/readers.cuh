/* The kinds of input to an element-wise kernel. A reader starts at one value of a row, and gives the group that lies
 * `offset` values further on. `fetch` only issues loads, so that several are in flight before `take` waits for one. */
#ifndef GPU_COMMON_READERS_CUH
#define GPU_COMMON_READERS_CUH

#include "gpu/common/map_plan.h"
#include "gpu/common/pack.cuh"

namespace cvp {

/* The most groups that a thread fetches at a time. */
constexpr int BATCH = 4;

template <typename Index>
__device__ Index pixel_of(Index value, uint32_t channels) {
    return channels == 3 ? value / 3 : value >> (channels / 2);
}

template <typename Index>
__device__ uint32_t channel_of(Index value, uint32_t channels) {
    return static_cast<uint32_t>(value) - static_cast<uint32_t>(pixel_of(value, channels)) * channels;
}

/* A group at any address, as the one or two aligned groups that hold it. An input that is the destination is always
 * aligned, so no thread reads what another writes. */
template <typename T, int N>
class window {
    static constexpr int BYTES = pack<T, N>::BYTES, WORDS = pack<T, N>::WORDS;
    pack<T, N> low, high;

    __device__ static uint32_t excess(const uint8_t *address) {
        return N == 1 ? 0 : static_cast<uint32_t>(reinterpret_cast<uintptr_t>(address)) % BYTES;
    }

  public:
    __device__ void fetch(const uint8_t *address, bool wanted) {
        const uint8_t *aligned = address - excess(address);
        low = high = {};
        if (wanted)
            low.load(aligned);
        if (wanted && excess(address))
            high.load(aligned + BYTES);
    }

    __device__ pack<T, N> take(const uint8_t *address) const {
        if constexpr (BYTES < 4) {
            return {{(low.words[0] | high.words[0] << 8 * BYTES) >> 8 * excess(address)}};
        } else {
            uint32_t words[2 * WORDS];
#pragma unroll
            for (int i = 0; i < WORDS; i++)
                words[i] = low.words[i], words[WORDS + i] = high.words[i];
            return pack_at<T, N, BYTES>(words, excess(address));
        }
    }
};

/* An input with the destination's channels. */
template <typename T>
struct each_value {
    using type = T;

    template <int N>
    struct reader {
        const uint8_t *start;
        window<T, N> windows[BATCH];

        __device__ reader(const cvp_map_operand &input, int64_t row, uint64_t value)
            : start(input.data + row * input.pitch + value * sizeof(T)) {}

        __device__ void fetch(int slot, uint32_t offset, bool wanted) {
            windows[slot].fetch(start + offset * sizeof(T), wanted);
        }

        /* Whole groups further on, the alignment is the same. */
        __device__ pack<T, N> take(int slot, uint32_t) const {
            return windows[slot].take(start);
        }
    };
};

/* The destination itself, before it is written. */
template <typename T>
struct previous_value {
    using type = T;

    template <int N>
    struct reader {
        const uint8_t *start;
        pack<T, N> groups[BATCH];

        __device__ reader(const cvp_map_operand &input, int64_t row, uint64_t value)
            : start(input.data + row * input.pitch + value * sizeof(T)) {}

        __device__ void fetch(int slot, uint32_t offset, bool wanted) {
            groups[slot] = {};
            if (wanted)
                groups[slot].load(start + offset * sizeof(T));
        }

        __device__ pack<T, N> take(int slot, uint32_t) const {
            return groups[slot];
        }
    };
};

/* Each value TIMES in a row, as far as `words` reaches. */
template <int TIMES, typename T, int N, int COUNT>
__device__ void repeat_values(const pack<T, N> &values, uint32_t (&words)[COUNT]) {
    constexpr int SIZE = sizeof(T), LAST = pack<T, N>::WORDS - 1;
    const auto source_of = [](int byte) { return byte / SIZE / TIMES * SIZE + byte % SIZE; };
#pragma unroll
    for (int i = 0; i < COUNT; i++) {
        const int word = source_of(4 * i) / 4;
        uint32_t nibbles = 0;
#pragma unroll
        for (int byte = 0; byte < 4; byte++)
            nibbles |= (source_of(4 * i + byte) - 4 * word) << 4 * byte;
        words[i] = __byte_perm(values.words[min(word, LAST)], values.words[min(word + 1, LAST)], nibbles);
    }
}

/* An input with the destination's channels or with one, which then serves all of a pixel's: a mask, or weights. */
template <typename T>
struct each_pixel {
    using type = T;

    template <int N>
    struct reader {
        const uint8_t *start;
        uint32_t spread, channel;
        window<T, N> windows[BATCH];

        __device__ reader(const cvp_map_operand &input, int64_t row, uint64_t value)
            : start(input.data + row * input.pitch + pixel_of(value, input.spread) * sizeof(T)), spread(input.spread),
              channel(channel_of(value, input.spread)) {}

        __device__ const uint8_t *address(uint32_t offset) const {
            return start + (N == 1 ? 0 : pixel_of(channel + offset, spread)) * sizeof(T);
        }

        __device__ void fetch(int slot, uint32_t offset, bool wanted) {
            windows[slot].fetch(address(offset), wanted);
        }

        __device__ pack<T, N> take(int slot, uint32_t offset) const {
            const pack<T, N> pixels = windows[slot].take(address(offset));
            if (N == 1 || spread == 1)
                return pixels;
            /* Four values more than a group, since it may start inside a pixel. */
            uint32_t words[pack<T, N>::WORDS + sizeof(T)];
            if (spread == 2)
                repeat_values<2>(pixels, words);
            else if (spread == 3)
                repeat_values<3>(pixels, words);
            else
                repeat_values<4>(pixels, words);
            return pack_at<T, N, 4 * sizeof(T)>(words, channel_of(channel + offset, spread) * sizeof(T));
        }
    };
};

} // namespace cvp

#endif
