/* convert_color, as two rules for the kernel in stretches.cuh. The order of red and blue is no template argument. */
#include "gpu/color/launch.h"
#include "gpu/common/frames.cuh"
#include "gpu/common/numbers.cuh"
#include "gpu/common/stretches.cuh"

namespace {

using namespace cvp;

constexpr int GREEN = 1, ALPHA = 3;

/* The shares in luma. */
struct primaries {
    double red, blue;

    constexpr double green() const {
        return 1 - red - blue;
    }
};

constexpr primaries BT601 = {0.299, 0.114}, BT709 = {0.2126, 0.0722};

template <typename T, int FROM, int TO>
struct repacking {
    using type = T;
    static constexpr int CHANNELS = TO, MOST_VECTORS = FROM > TO ? FROM : TO, PERIOD = 1;
    cvp_mat src;
    float weights[3]; /* of the source's channels in grey */
    bool swaps;

    __host__ __device__ bool is_aligned(int64_t row) const {
        return starts_aligned(src, row);
    }

    template <bool IS_ALIGNED>
    __device__ pack<T, GROUP<T> * TO> group(const row_stretch &at) const {
        warp_vectors<T, FROM, IS_ALIGNED> pixels;
        pixels.load(at, byte_at(src, at.row, at.col * FROM * int64_t{sizeof(T)}));
        return converted<GROUP<T>>(pixels.take(at));
    }

    __device__ pack<T, TO> pixel(int64_t row, int64_t col) const {
        return converted<1>(values_at<T, FROM>(src, row, col * FROM));
    }

    template <int N>
    __device__ pack<T, N * TO> converted(const pack<T, N * FROM> &pixels) const {
        if constexpr (FROM > 1 && TO == 1)
            return mixed<N>(pixels);
        else
            return FROM > 1 && swaps ? moved<N, true>(pixels) : moved<N, false>(pixels);
    }

    template <int N>
    __device__ pack<T, N> mixed(const pack<T, N * FROM> &pixels) const {
        float grays[N] = {};
#pragma unroll
        for (int i = 0; i < N; i++)
#pragma unroll
            for (int c = 0; c < ALPHA; c++)
                grays[i] = fmaf(weights[c], real_at<float>(pixels, i * FROM + c, false), grays[i]);
        pack<T, N> result;
        pack_numbers(result, grays, false);
        return result;
    }

    template <int N, bool SWAPS>
    static __device__ pack<T, N * TO> moved(const pack<T, N * FROM> &pixels) {
        constexpr T OPAQUE = std::is_same_v<T, float> ? T(1) : T(-1);
        pack<T, N * TO> result;
#pragma unroll
        for (int i = 0; i < N * TO; i++) {
            const int c = i % TO, namesake = SWAPS && c != ALPHA ? 2 - c : c;
            const bool is_added = c == ALPHA && FROM <= ALPHA;
            result.set(i, is_added ? OPAQUE : pixels.get(i / TO * FROM + namesake % FROM));
        }
        return result;
    }
};

template <int TO>
struct decoding {
    using type = uint8_t;
    static constexpr int CHANNELS = TO, MOST_VECTORS = TO, PERIOD = TO > 1 ? 2 : 1;
    cvp_mat luma, chroma;
    float luma_step, cb_steps[3], cr_steps[3], offsets[3]; /* for each channel of the output */

    __host__ __device__ bool is_aligned(int64_t row) const {
        return starts_aligned(luma, row) && (TO == 1 || starts_aligned(chroma, row / 2));
    }

    template <bool IS_ALIGNED>
    __device__ pack<uint8_t, GROUP<uint8_t> * TO> group(const row_stretch &at) const {
        warp_vectors<uint8_t, 1, IS_ALIGNED> lumas, pairs = {};
        lumas.load(at, byte_at(luma, at.row, at.col));
        if (TO > 1)
            pairs.load(at, byte_at(chroma, at.row / 2, at.col));
        return decoded(lumas.take(at), pairs.take(at));
    }

    __device__ pack<uint8_t, TO> pixel(int64_t row, int64_t col) const {
        return decoded(values_at<uint8_t, 1>(luma, row, col), values_at<uint8_t, 2>(chroma, row / 2, col / 2 * 2));
    }

    /* Two pixels share the chroma's part, which the compiler finds once. */
    template <int N, int PAIRED>
    __device__ pack<uint8_t, N * TO> decoded(const pack<uint8_t, N> &lumas, const pack<uint8_t, PAIRED> &pairs) const {
        float values[N * TO];
#pragma unroll
        for (int i = 0; i < N * TO; i++) {
            const int c = i % TO % ALPHA, pair = i / TO / 2 * 2;
            float tint = offsets[c];
            if (TO > 1)
                tint = fmaf(cb_steps[c], real_at<float>(pairs, pair, false),
                            fmaf(cr_steps[c], real_at<float>(pairs, pair + 1, false), tint));
            values[i] = i % TO == ALPHA ? UINT8_MAX : fmaf(luma_step, real_at<float>(lumas, i / TO, false), tint);
        }
        pack<uint8_t, N * TO> result;
        pack_numbers(result, values, false);
        return result;
    }
};

template <int TO>
decoding<TO> decoding_of(const cvp_convert_color_args &call, bool to_blue) {
    const bool is_full = call.encoding == CVP_ENCODING_BT601_FULL || call.encoding == CVP_ENCODING_BT709_FULL;
    const primaries share = call.encoding >= CVP_ENCODING_BT709_LIMITED ? BT709 : BT601;
    const double black = is_full ? 0 : 16, luma_levels = is_full ? 255 : 219, chroma_levels = is_full ? 255 : 224;
    const double luma_step = UINT8_MAX / luma_levels, chroma_step = TO > 1 ? UINT8_MAX / chroma_levels : 0;
    const double neutral = 128;
    const int red = to_blue ? 2 : 0, blue = 2 - red;
    double cb[3] = {}, cr[3] = {};
    cb[blue] = 2 * (1 - share.blue) * chroma_step;
    cr[red] = 2 * (1 - share.red) * chroma_step;
    cb[GREEN] = -cb[blue] * share.blue / share.green();
    cr[GREEN] = -cr[red] * share.red / share.green();
    decoding<TO> rule = {call.src, call.chroma, float(luma_step), {}, {}, {}};
    for (int c = 0; c < ALPHA; c++) {
        rule.cb_steps[c] = float(cb[c]), rule.cr_steps[c] = float(cr[c]);
        rule.offsets[c] = float(-black * luma_step - neutral * (cb[c] + cr[c]));
    }
    return rule;
}

} // namespace

void cvp_launch_color(cudaStream_t stream, const cvp_convert_color_args *call, bool from_blue, bool to_blue,
                      const cvp_color_shape *shape) {
    const auto first = float(from_blue ? BT601.blue : BT601.red), third = float(from_blue ? BT601.red : BT601.blue);
    with_frame_channels(call->dst.channels, [&](auto to) {
        if (call->from == CVP_COLOR_NV12)
            return launch_stretches(stream, shape->threads, call->dst,
                                    decoding_of<decltype(to)::value>(*call, to_blue));
        with_frame_format(call->src, [&](auto value, auto from) {
            using rule = repacking<decltype(value), decltype(from)::value, decltype(to)::value>;
            launch_stretches(stream, shape->threads, call->dst,
                             rule{call->src, {first, float(BT601.green()), third}, from_blue != to_blue});
        });
    });
}
