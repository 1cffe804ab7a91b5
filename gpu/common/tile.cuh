/* Loads a rectangle of an image, which may reach any distance beyond its edges, with a block's threads. */
#ifndef GPU_COMMON_TILE_CUH
#define GPU_COMMON_TILE_CUH

#include "cvparity/mat.h"
#include "gpu/common/border.cuh"
#include "gpu/common/pack.cuh"

namespace cvp {

/* An image that is not empty, and what lies around it. */
struct bordered_image {
    cvp_mat view;
    cvp_border border_x, border_y;
    uint32_t constant[4]; /* per channel, the bits of a value of the image's type */
};

/* The channel of value `at` of a row, which may be negative. Constant divisors keep this short. */
__device__ inline int32_t channel_of(int64_t at, int32_t channels, int64_t &pixel) {
    pixel = channels == 3 ? (at - (at < 0 ? 2 : 0)) / 3 : at >> (channels >> 1);
    return static_cast<int32_t>(at - pixel * channels);
}

/* The value of a row that stands for value `at` (pixel x channels + channel), or ~channel for the constant. `row` is
 * what border_index gave. */
__device__ inline int64_t bordered_place(const bordered_image &image, int64_t row, int64_t at) {
    int64_t pixel;
    const int32_t channel = channel_of(at, image.view.channels, pixel);
    pixel = border_index(pixel, image.view.cols, image.border_x);
    return row < 0 || pixel < 0 ? ~channel : pixel * image.view.channels + channel;
}

/* T has at most 4 bytes. */
template <typename T>
__device__ uint32_t bits_at_place(const bordered_image &image, int64_t row, int64_t place) {
    using bits = std::conditional_t<sizeof(T) == 1, uint8_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>;
    const uint32_t even = ~place & 2 ? image.constant[2] : image.constant[0];
    const uint32_t odd = ~place & 2 ? image.constant[3] : image.constant[1];
    const uint8_t *start = static_cast<const uint8_t *>(image.view.data) + row * image.view.pitch;
    return place < 0 ? static_cast<bits>(~place & 1 ? odd : even)
                     : __ldg(reinterpret_cast<const bits *>(start) + place);
}

/* The values on either side of a quad that load_quad may also read. */
template <typename T>
constexpr int32_t QUAD_MARGIN = sizeof(T) < 4 ? 4 / static_cast<int32_t>(sizeof(T)) : 0;

/* N values on their way from memory. Nothing waits for them before `values`. */
template <typename T, int32_t N>
struct pending_pack {
    static constexpr int32_t WORDS = pack<T, N>::WORDS;
    uint32_t words[WORDS + 1], skew;

    /* From any address, by aligned words; or by one vector if the address is a multiple of the pack's size. */
    __device__ void request(const uint8_t *from, bool is_aligned) {
        skew = sizeof(T) < 4 && !is_aligned ? reinterpret_cast<uintptr_t>(from) % 4 : 0;
        const uint32_t *first = reinterpret_cast<const uint32_t *>(from - skew);
        if constexpr (WORDS == 4) {
            if (is_aligned) {
                const uint4 vector = __ldg(reinterpret_cast<const uint4 *>(from));
                words[0] = vector.x, words[1] = vector.y, words[2] = vector.z, words[3] = vector.w, words[4] = 0;
                return;
            }
        }
#pragma unroll
        for (int32_t i = 0; i < WORDS; i++)
            words[i] = __ldg(first + i);
        words[WORDS] = sizeof(T) < 4 && !is_aligned ? __ldg(first + WORDS) : 0;
    }

    __device__ pack<T, N> values() const {
        pack<T, N> result;
#pragma unroll
        for (int32_t i = 0; i < WORDS; i++)
            result.words[i] = sizeof(T) < 4 ? __funnelshift_r(words[i], words[i + 1], 8 * skew) : words[i];
        return result;
    }
};

/* Four values from any address. */
template <typename T>
__device__ pack<T, 4> load_quad(const uint8_t *from) {
    pending_pack<T, 4> quad;
    quad.request(from, false);
    return quad.values();
}

/* Four values from value `at` of row `y`, wherever they lie. */
template <typename T>
__device__ pack<T, 4> bordered_quad(const bordered_image &image, int64_t y, int64_t at) {
    constexpr int32_t SIZE = sizeof(T);
    const cvp_mat &view = image.view;
    const int64_t row = border_index(y, view.rows, image.border_y);
    if (row >= 0 && at >= QUAD_MARGIN<T> && at + 4 + QUAD_MARGIN<T> <= view.cols * view.channels)
        return load_quad<T>(static_cast<const uint8_t *>(view.data) + row * view.pitch + at * SIZE);
    /* The places are found in a loop, which keeps the code short, and then read together. */
    int64_t places[4] = {};
#pragma unroll 1
    for (int32_t i = 0; i < 4; i++) {
        places[0] = places[1], places[1] = places[2], places[2] = places[3];
        places[3] = bordered_place(image, row, at + i);
    }
    pack<T, 4> quad = {};
#pragma unroll
    for (int32_t i = 0; i < 4; i++)
        quad.words[i * SIZE / 4] |= bits_at_place<T>(image, row, places[i]) << (i * SIZE % 4 * 8);
    return quad;
}

/* In values of a row, not pixels: `first` is the left pixel times the channels. */
struct tile_area {
    int64_t top, first;
    int32_t rows, quads; /* a row has 4 x quads values */
};

/* The rows and quads of an area that can be read with no border rule. */
struct tile_core {
    int32_t top, bottom, left, right;
};

__device__ inline int32_t clamp_to_tile(int64_t value, int32_t low, int32_t high) {
    return value < low ? low : value > high ? high : static_cast<int32_t>(value);
}

/* Exact up to 2^20, and far shorter than an integer division. */
__device__ inline int32_t small_quotient(int32_t dividend, int32_t divisor) {
    return static_cast<int32_t>(__fdividef(static_cast<float>(dividend) + 0.5f, static_cast<float>(divisor)));
}

/* A thread keeps to a column of packs. Past the last row it repeats one of its own, which needs no branch. */
template <typename T, int32_t QUADS, int32_t IN_FLIGHT, bool IS_ALIGNED, typename Keep>
__device__ void visit_core(const uint8_t *corner, int64_t pitch, const tile_core &core, Keep keep) {
    const int32_t threads = blockDim.x, thread = threadIdx.x, across = min((core.right - core.left) / QUADS, threads);
    const int32_t rows_on = small_quotient(threads, across), first_row = small_quotient(thread, across);
    if (first_row >= rows_on)
        return;
#pragma unroll 1
    for (int32_t quad = core.left + (thread - first_row * across) * QUADS; quad < core.right; quad += across * QUADS) {
        const uint8_t *column = corner + quad * 4 * static_cast<int32_t>(sizeof(T));
#pragma unroll 1
        for (int32_t row = core.top + first_row; row < core.bottom; row += IN_FLIGHT * rows_on) {
            pending_pack<T, 4 * QUADS> pending[IN_FLIGHT];
            uint32_t rows[IN_FLIGHT];
#pragma unroll
            for (int32_t i = 0; i < IN_FLIGHT; i++) {
                rows[i] = i == 0 || row + i * rows_on < core.bottom ? row + i * rows_on : row;
                pending[i].request(column + rows[i] * pitch, IS_ALIGNED);
            }
#pragma unroll
            for (int32_t i = 0; i < IN_FLIGHT; i++)
                keep(static_cast<int32_t>(rows[i]), quad, pending[i].values());
        }
    }
}

/* The quads around the core, numbered without gaps so that they seldom take more than one round. */
template <typename T, typename Keep>
__device__ void visit_frame(const bordered_image &image, const tile_area &area, const tile_core &core, Keep keep) {
    const uint32_t core_rows = core.bottom - core.top, core_quads = core.right - core.left;
    const uint32_t in_whole_rows = (area.rows - core_rows) * area.quads, beside = area.quads - core_quads;
#pragma unroll 1
    for (uint32_t i = threadIdx.x; i < in_whole_rows + core_rows * beside; i += blockDim.x) {
        const bool is_beside = i >= in_whole_rows;
        const uint32_t index = is_beside ? i - in_whole_rows : i, across = is_beside ? beside : area.quads;
        int32_t row = small_quotient(index, across), quad = index - row * across;
        row += is_beside ? core.top : row >= core.top ? core_rows : 0;
        quad += is_beside && quad >= core.left ? core_quads : 0;
        keep(row, quad, bordered_quad<T>(image, area.top + row, area.first + 4 * quad));
    }
}

/* Calls `keep(row, quad, pack<T, 4>)` for each four values of the area, spread over a block of one dimension. A thread
 * may repeat a call. With QUADS above 1, most calls bring that many at once, at a multiple of QUADS and in at most 16
 * bytes. Loads are fastest where `area.first` and the pitch keep such packs aligned. The caller synchronises. */
template <typename T, int32_t QUADS = 1, int32_t IN_FLIGHT = 4, typename Keep>
__device__ void visit_tile(const bordered_image &image, const tile_area &area, Keep keep) {
    constexpr int32_t SIZE = sizeof(T);
    const cvp_mat &view = image.view;
    const uint8_t *corner = static_cast<const uint8_t *>(view.data) + area.top * view.pitch + area.first * SIZE;
    const bool is_aligned = (reinterpret_cast<uintptr_t>(corner) | view.pitch) % (4 * QUADS * SIZE) == 0;
    const int32_t margin = is_aligned ? 0 : QUAD_MARGIN<T>, packs = area.quads / QUADS;
    const int64_t before = margin - area.first, within = view.cols * view.channels - margin - area.first;
    tile_core core = {0, area.rows, 0, QUADS * packs};
    if (area.top < 0 || area.top + area.rows > view.rows || before > 0 || within < 4 * core.right) {
        core.top = clamp_to_tile(-area.top, 0, area.rows);
        core.bottom = clamp_to_tile(view.rows - area.top, core.top, area.rows);
        core.left = (clamp_to_tile(before, 0, 4 * core.right) + 4 * QUADS - 1) / (4 * QUADS) * QUADS;
        core.right = clamp_to_tile(within, 4 * core.left, 4 * core.right) / (4 * QUADS) * QUADS;
    }
    if (core.left < core.right && is_aligned)
        visit_core<T, QUADS, IN_FLIGHT, true>(corner, view.pitch, core, keep);
    else if (core.left < core.right)
        visit_core<T, QUADS, IN_FLIGHT, false>(corner, view.pitch, core, keep);
    visit_frame<T>(image, area, core, keep);
}

} // namespace cvp

#endif
