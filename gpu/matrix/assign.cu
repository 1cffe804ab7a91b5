/* Fills and copies. They move bits, so one kernel serves all depths of a size. */
#include "gpu/common/instructions.cuh"
#include "gpu/common/map.cuh"
#include "gpu/matrix/launch.h"

namespace {

using namespace cvp;

/* Puts the previous value back wherever the mask is zero. */
template <typename T, int N>
__device__ void keep_unselected(pack<T, N> &out, const pack<uint8_t, N> &mask, const pack<T, N> &previous) {
    constexpr int SIZE = sizeof(T);
    constexpr uint32_t LOW_BITS = 0x7f7f7f7f;
#pragma unroll
    for (int i = 0; i < out.WORDS; i++) {
        const uint32_t bytes = mask.words[i / SIZE];
        const uint32_t sign_if_nonzero = ((bytes & LOW_BITS) + LOW_BITS) | bytes;
        uint32_t nibbles = 0;
#pragma unroll
        for (int byte = 0; byte < 4; byte++)
            nibbles |= ((4 * i + byte) / SIZE % 4 | SIGN_OF) << 4 * byte;
        const uint32_t selected = permute(sign_if_nonzero, 0, nibbles);
        out.words[i] = (out.words[i] & selected) | (previous.words[i] & ~selected);
    }
}

struct fill {
    cvp_fill_pattern pattern;

    template <typename T, int N>
    __device__ void operator()(pack<T, N> &out, uint32_t channel) const {
        cvp_fill_pattern copy = pattern;
        out = pack_at<T, N, 4 * sizeof(T)>(copy.words, channel * sizeof(T));
    }

    template <typename T, int N>
    __device__ void operator()(pack<T, N> &out, uint32_t channel, pack<uint8_t, N> mask, pack<T, N> previous) const {
        (*this)(out, channel);
        keep_unselected(out, mask, previous);
    }
};

struct copy {
    template <typename T, int N>
    __device__ void operator()(pack<T, N> &out, uint32_t, pack<T, N> source) const {
        out = source;
    }

    template <typename T, int N>
    __device__ void operator()(pack<T, N> &out, uint32_t, pack<T, N> source, pack<uint8_t, N> mask,
                               pack<T, N> previous) const {
        out = source;
        keep_unselected(out, mask, previous);
    }
};

template <typename Use>
void with_bits(int32_t size, Use use) {
    if (size == 1)
        use(uint8_t{});
    else if (size == 2)
        use(uint16_t{});
    else if (size == 4)
        use(uint32_t{});
    else
        use(uint64_t{});
}

} // namespace

void cvp_launch_fill(const cvp_map_plan *plan, int32_t size, bool masked, const cvp_fill_pattern *pattern) {
    with_bits(size, [&](auto bits) {
        using T = decltype(bits);
        if (masked)
            launch_map<T, each_pixel<uint8_t>, previous_value<T>>(*plan, fill{*pattern});
        else
            launch_map<T>(*plan, fill{*pattern});
    });
}

void cvp_launch_copy_values(const cvp_map_plan *plan, int32_t size, bool masked) {
    with_bits(size, [&](auto bits) {
        using T = decltype(bits);
        if (masked)
            launch_map<T, each_value<T>, each_pixel<uint8_t>, previous_value<T>>(*plan, copy{});
        else
            launch_map<T, each_value<T>>(*plan, copy{});
    });
}
