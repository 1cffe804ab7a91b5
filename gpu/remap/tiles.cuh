/* The kernel of remap and resize. A block takes a compact tile of the output, so that L1 serves most taps.
 * Neighbouring lanes take neighbouring pixels, which keeps a warp's load to few cache lines, and a thread takes several
 * rows, which keeps many loads in flight. A warp whose positions are all well inside the source skips the border rule.
 *
 * A routine supplies Positions, with a type `position` that taps.cuh can place, a constant MAY_WIDEN that
 * says whether an integer source can have an f32 output, and
 *
 *     template <int COUNT>
 *     __device__ void find(const uint32_t (&rows)[COUNT], uint32_t col, position *x, position *y) const;
 */
#ifndef GPU_REMAP_TILES_CUH
#define GPU_REMAP_TILES_CUH

#include "gpu/common/frames.cuh"
#include "gpu/common/warp.cuh"
#include "gpu/remap/launch.h"
#include "gpu/remap/sampler.cuh"

namespace cvp {

/* Per multiprocessor. Without it the compiler saves registers by waiting for each pixel's taps in turn. */
template <int TAPS>
constexpr int LEAST_BLOCKS = TAPS < 4 ? 4 : 3;

struct plane {
    uint8_t *data;
    uint32_t pitch;

    __device__ uint8_t *at(uint32_t row, uint32_t col, uint32_t pixel_bytes) const {
        return data + col * pixel_bytes + uint64_t(row) * pitch;
    }
};

struct remap_job {
    remap_source source;
    plane dst;
    uint32_t rows, cols;
    bool is_f32;     /* `dst` is */
    bool is_aligned; /* every row of `dst` starts at a multiple of four values */
};

/* Rows per thread: as many as leave their taps room in the registers. */
template <typename T, int CN, int TAPS, bool VECTORS>
constexpr int ITEMS = TAPS < 4 && TAPS *TAPS *CN * sizeof(T) <= 16  ? 4
                      : TAPS *TAPS *CN * sizeof(T) <= 32 || VECTORS ? 2
                                                                    : 1;

template <typename To, typename From, int CN>
__device__ pack<To, CN> converted(const pack<From, CN> &pixel, bool is_signed) {
    if constexpr (std::is_same_v<To, From>) {
        return pixel;
    } else if constexpr (CN * sizeof(To) == 3) {
        /* One instruction rounds and packs two bytes, but it takes two for a byte on its own. */
        const float numbers[] = {pixel.get(0), pixel.get(1), pixel.get(2), pixel.get(2)};
        pack<To, 4> padded;
        pack_numbers(padded, numbers, is_signed);
        return {padded.words[0]};
    } else {
        float numbers[CN];
#pragma unroll
        for (int c = 0; c < CN; c++)
            numbers[c] = real_at<float>(pixel, c, is_signed);
        pack<To, CN> result;
        pack_numbers(result, numbers, is_signed);
        return result;
    }
}

template <typename To, int CN>
__device__ void store_pixel(uint8_t *to, const pack<To, CN> &pixel, bool is_aligned) {
    if constexpr (CN == 4) {
        if (is_aligned)
            return pixel.store(to);
    }
#pragma unroll
    for (int c = 0; c < CN; c++)
        reinterpret_cast<To *>(to)[c] = pixel.get(c);
}

/* Stores pixels a block's height apart. The whole warp calls this: four lanes' three bytes leave as three words. */
template <typename To, typename From, int CN, int COUNT>
__device__ void store_column(const remap_job &job, uint32_t row, uint32_t col, const pack<From, CN> (&pixels)[COUNT],
                             bool is_signed) {
    const uint64_t step = uint64_t{blockDim.y} * job.dst.pitch;
    uint8_t *to = job.dst.at(row, col, CN * sizeof(To));
    if constexpr (CN * sizeof(To) == 3) {
        if (job.is_aligned && __all_sync(ALL_LANES, (col | 3) < job.cols)) {
            const uint32_t place = col % 4, nibbles = 0x654210 >> 4 * place, rows = place < 3 ? job.rows : 0;
            to += place;
#pragma unroll
            for (int i = 0; i < COUNT; i++, row += blockDim.y, to += step) {
                const uint32_t own = converted<To>(pixels[i], is_signed).words[0];
                const uint32_t word = permute(own, __shfl_down_sync(ALL_LANES, own, 1), nibbles);
                if (row < rows)
                    *reinterpret_cast<uint32_t *>(to) = word;
            }
            return;
        }
    }
#pragma unroll
    for (int i = 0; i < COUNT; i++, row += blockDim.y, to += step)
        if (row < job.rows && col < job.cols)
            store_pixel(to, converted<To>(pixels[i], is_signed), job.is_aligned);
}

/* Makes a thread's ITEMS pixels. The whole warp calls this. */
template <typename T, int CN, int TAPS, bool VECTORS, typename Positions>
__device__ void gather_column(const remap_job &job, const Positions &positions, uint32_t row, uint32_t col) {
    using pixels_of = sampler<T, CN, TAPS, VECTORS>;
    constexpr int COUNT = ITEMS<T, CN, TAPS, VECTORS>;
    /* Beyond the output a thread repeats its edge, and stores nothing. */
    uint32_t rows[COUNT];
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        rows[i] = min(row + i * blockDim.y, job.rows - 1);
    typename Positions::position x[COUNT], y[COUNT];
    positions.find(rows, min(col, job.cols - 1), x, y);
    bool is_inner = true;
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        is_inner &= pixels_of::is_inner(job.source, x[i], y[i]);

    typename pixels_of::result pixels[COUNT] = {};
    if (__all_sync(ALL_LANES, is_inner)) {
        typename pixels_of::fetched taps[COUNT];
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            taps[i] = pixels_of::fetch_inner(job.source, x[i], y[i]);
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            pixels[i] = pixels_of::blend_inner(job.source, taps[i]);
    } else {
        /* One copy of the long code: the arrays move past it, since registers cannot be indexed. */
#pragma unroll 1
        for (int turn = 0; turn < COUNT; turn++) {
            const auto pixel = pixels_of::anywhere(job.source, x[0], y[0]);
#pragma unroll
            for (int i = 1; i < COUNT; i++)
                x[i - 1] = x[i], y[i - 1] = y[i], pixels[i - 1] = pixels[i];
            pixels[COUNT - 1] = pixel;
        }
    }
    if (std::is_same_v<T, float> || (Positions::MAY_WIDEN && job.is_f32))
        store_column<float>(job, row, col, pixels, pixels_of::is_signed(job.source));
    else
        store_column<T>(job, row, col, pixels, pixels_of::is_signed(job.source));
}

template <typename T, int CN, int TAPS, bool VECTORS, typename Positions>
__global__ void __launch_bounds__(CVP_REMAP_MOST_THREADS, LEAST_BLOCKS<TAPS>)
    remap_tiles(const remap_job job, const Positions positions) {
    const uint32_t row = blockIdx.y * ITEMS<T, CN, TAPS, VECTORS> * blockDim.y + threadIdx.y;
    gather_column<T, CN, TAPS, VECTORS>(job, positions, row, blockIdx.x * blockDim.x + threadIdx.x);
}

/* near_place_of tells the places below 2^23 from all other positions. */
inline uint32_t inner_count(int64_t length, int32_t taps, int64_t margin) {
    return uint32_t(cvp_max(cvp_min(length, int64_t(WHOLE_SHIFTER)) - 2 * margin - taps + 1, 0));
}

inline plane plane_of(const cvp_mat &view) {
    return {static_cast<uint8_t *>(view.data), uint32_t(view.pitch)};
}

template <typename T, int CN, int TAPS, bool VECTORS>
remap_job remap_job_of(const cvp_sampling &call) {
    const cvp_mat &src = call.src, &dst = call.slab.dst;
    remap_job job = {{src, call.border, {}, 0, 0, sampler<T, CN, TAPS, VECTORS>::margin_of(src)},
                     plane_of(dst),
                     uint32_t(dst.rows),
                     uint32_t(dst.cols),
                     dst.type == CVP_F32,
                     is_aligned_to(dst, 4 * cvp_type_size(dst.type))};
    for (int c = 0; c < 4 && call.border_value; c++)
        job.source.value[c] = float(call.border_value[c]);
    job.source.inner_rows = src.pitch <= UINT32_MAX ? inner_count(src.rows, TAPS, 0) : 0;
    job.source.inner_cols = inner_count(src.cols, TAPS, job.source.margin);
    return job;
}

template <typename T, int CN, int TAPS, bool VECTORS = false, typename Positions>
void launch_tiles_of(const cvp_sampling &call, const Positions &positions) {
    const remap_job job = remap_job_of<T, CN, TAPS, VECTORS>(call);
    const dim3 block(call.shape->across, call.shape->down);
    const dim3 grid(uint32_t(cvp_ceil_div(job.cols, block.x)),
                    uint32_t(cvp_ceil_div(job.rows, block.y * ITEMS<T, CN, TAPS, VECTORS>)));
    remap_tiles<T, CN, TAPS, VECTORS, Positions><<<grid, block, 0, call.stream>>>(job, positions);
}

/* Calls `use` as with_frame_format does, and with the taps on an axis as a further integral_constant. */
template <typename Use>
void with_sampling(const cvp_sampling &call, Use use) {
    with_frame_format(call.src, [&](auto value, auto channels) {
        if (call.interpolation == CVP_INTERPOLATION_NEAREST)
            use(value, channels, std::integral_constant<int, 1>{});
        else if (call.interpolation == CVP_INTERPOLATION_LINEAR)
            use(value, channels, std::integral_constant<int, 2>{});
        else
            use(value, channels, std::integral_constant<int, 4>{});
    });
}

template <typename Positions>
void launch_tiles(const cvp_sampling &call, const Positions &positions) {
    with_sampling(call, [&](auto value, auto channels, auto taps) {
        launch_tiles_of<decltype(value), decltype(channels)::value, decltype(taps)::value>(call, positions);
    });
}

} // namespace cvp

#endif
