/* Loads a rectangle of an image, which may reach any distance beyond its edges, into shared memory. */
#ifndef GPU_IMGPROC_TILE_CUH
#define GPU_IMGPROC_TILE_CUH

#include "cvparity/mat.h"
#include "gpu/elementwise/pack.cuh"
#include "gpu/imgproc/border.cuh"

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

/* The bits of value `at` (pixel x channels + channel) in a row that border_index gave. T has at most 4 bytes. */
template <typename T>
__device__ uint32_t bordered_bits(const bordered_image &image, int64_t row, int64_t at) {
    using bits = std::conditional_t<sizeof(T) == 1, uint8_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>;
    const cvp_mat &view = image.view;
    int64_t pixel;
    const int32_t channel = channel_of(at, view.channels, pixel);
    pixel = border_index(pixel, view.cols, image.border_x);
    if (row < 0 || pixel < 0) {
        const uint32_t even = channel & 2 ? image.constant[2] : image.constant[0];
        const uint32_t odd = channel & 2 ? image.constant[3] : image.constant[1];
        return static_cast<bits>(channel & 1 ? odd : even);
    }
    const uint8_t *start = static_cast<const uint8_t *>(view.data) + row * view.pitch;
    return __ldg(reinterpret_cast<const bits *>(start) + pixel * view.channels + channel);
}

/* The values on either side of a quad that load_quad may also read. */
template <typename T>
constexpr int32_t QUAD_MARGIN = 4 / static_cast<int32_t>(sizeof(T)) - 1;

/* Four values from any address, by aligned words. */
template <typename T>
__device__ pack<T, 4> load_quad(const uint8_t *from) {
    pack<T, 4> quad;
    const uint32_t skew = sizeof(T) < 4 ? reinterpret_cast<uintptr_t>(from) % 4 : 0;
    const uint32_t *words = reinterpret_cast<const uint32_t *>(from - skew);
    uint32_t loaded[quad.WORDS + 1];
#pragma unroll
    for (int32_t i = 0; i < quad.WORDS; i++)
        loaded[i] = __ldg(words + i);
    loaded[quad.WORDS] = skew ? __ldg(words + quad.WORDS) : 0;
#pragma unroll
    for (int32_t i = 0; i < quad.WORDS; i++)
        quad.words[i] = sizeof(T) < 4 ? __funnelshift_r(loaded[i], loaded[i + 1], 8 * skew) : loaded[i];
    return quad;
}

/* Four values from value `at` of row `y`, wherever they lie. */
template <typename T>
__device__ pack<T, 4> bordered_quad(const bordered_image &image, int64_t y, int64_t at) {
    constexpr int32_t SIZE = sizeof(T);
    const cvp_mat &view = image.view;
    const int64_t row = border_index(y, view.rows, image.border_y);
    if (row >= 0 && at >= QUAD_MARGIN<T> && at + 4 + QUAD_MARGIN<T> <= view.cols * view.channels)
        return load_quad<T>(static_cast<const uint8_t *>(view.data) + row * view.pitch + at * SIZE);
    pack<T, 4> quad = {};
#pragma unroll
    for (int32_t i = 0; i < 4; i++)
        quad.words[i * SIZE / 4] |= bordered_bits<T>(image, row, at + i) << (i * SIZE % 4 * 8);
    return quad;
}

/* In values of a row, not pixels: `first` is the left pixel times the channels. */
struct tile_area {
    int64_t top, first;
    int32_t rows, quads; /* a row has 4 x quads values */
};

/* Calls `keep(row, quad, pack<T, 4>)` once for each four values of the area, spread over a block of one dimension.
 * The caller synchronises. */
template <typename T, typename Keep>
__device__ void visit_tile(const bordered_image &image, const tile_area &area, Keep keep) {
    constexpr int32_t SIZE = sizeof(T), IN_FLIGHT = 4;
    const cvp_mat &view = image.view;
    const int32_t threads = blockDim.x, rows_on = threads / area.quads, quads_on = threads % area.quads;
    int32_t row = threadIdx.x / area.quads, quad = threadIdx.x % area.quads;
    const auto advance = [&] {
        row += rows_on, quad += quads_on;
        if (quad >= area.quads)
            row++, quad -= area.quads;
    };
    if (area.top < 0 || area.top + area.rows > view.rows || area.first < QUAD_MARGIN<T> ||
        area.first + 4 * area.quads + QUAD_MARGIN < T >> view.cols * view.channels) {
        for (; row < area.rows; advance())
            keep(row, quad, bordered_quad<T>(image, area.top + row, area.first + 4 * quad));
        return;
    }
    const uint8_t *corner = static_cast<const uint8_t *>(view.data) + area.top * view.pitch + area.first * SIZE;
    while (row < area.rows) {
        pack<T, 4> loaded[IN_FLIGHT];
        int32_t rows[IN_FLIGHT], quads[IN_FLIGHT];
#pragma unroll
        for (int32_t i = 0; i < IN_FLIGHT; i++, advance()) {
            rows[i] = row, quads[i] = quad;
            loaded[i] = load_quad<T>(corner + min(row, area.rows - 1) * view.pitch + quad * 4 * SIZE);
        }
#pragma unroll
        for (int32_t i = 0; i < IN_FLIGHT; i++)
            if (rows[i] < area.rows)
                keep(rows[i], quads[i], loaded[i]);
    }
}

/* Copies the area to `tile`, whose rows are `stride` values apart. The tile is aligned to four values, and `stride` is
 * a multiple of four. The caller synchronises. */
template <typename T>
__device__ void load_tile(T *tile, int32_t stride, const bordered_image &image, const tile_area &area) {
    visit_tile<T>(image, area, [&](int32_t row, int32_t quad, const pack<T, 4> &values) {
        values.store(reinterpret_cast<uint8_t *>(tile + row * stride + 4 * quad));
    });
}

} // namespace cvp

#endif
