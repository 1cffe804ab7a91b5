/* One output pixel of remap, in two ways that give the same bits: quickly where its taps are well inside the source,
 * and by the border rule anywhere. */
#ifndef GPU_REMAP_SAMPLER_CUH
#define GPU_REMAP_SAMPLER_CUH

#include "gpu/common/frames.cuh"
#include "gpu/common/numbers.cuh"
#include "gpu/common/span.cuh"
#include "gpu/remap/taps.cuh"

namespace cvp {

struct remap_source {
    cvp_mat image;
    cvp_border border;
    float value[4];
    uint32_t inner_rows, inner_cols; /* how many first taps are well inside; 0 if the pitch outgrows 32 bits */
    uint32_t margin;                 /* pixels at each end of a row, from which a load could reach beyond it */
};

/* A span that is known to be whole, aligned vectors. It needs no spare vector and no shift. */
template <typename T, int N>
struct aligned_span {
    static constexpr int CHUNK = sizeof(uint4), OVERHANG = 0, CHUNKS = N * sizeof(T) / CHUNK;
    uint4 chunks[CHUNKS];

    __device__ void load(const uint8_t *from) {
#pragma unroll
        for (int i = 0; i < CHUNKS; i++)
            chunks[i] = __ldg(reinterpret_cast<const uint4 *>(from) + i);
    }

    __device__ pack<T, N> values() const {
        pack<T, N> result;
#pragma unroll
        for (int i = 0; i < CHUNKS; i++) {
            uint32_t *words = result.words + 4 * i;
            words[0] = chunks[i].x, words[1] = chunks[i].y, words[2] = chunks[i].z, words[3] = chunks[i].w;
        }
        return result;
    }
};

/* With VECTORS, each pixel of the source is an aligned vector. */
template <typename T, int CN, int TAPS, bool VECTORS>
struct sampler {
    using line = std::conditional_t<VECTORS, aligned_span<T, TAPS * CN>, span<T, TAPS * CN>>;
    using tap_row = pack<T, TAPS * CN>;
    using blended = std::conditional_t<TAPS == 1, T, float>;
    using result = pack<blended, CN>;

    static constexpr uint32_t PIXEL_BYTES = CN * sizeof(T);

    /* No load reaches beyond a row of whole, aligned chunks. */
    static uint32_t margin_of(const cvp_mat &image) {
        const bool is_whole = is_aligned_to(image, line::CHUNK) && image.cols * PIXEL_BYTES % line::CHUNK == 0;
        return is_whole ? 0 : (line::OVERHANG + CN - 1) / CN;
    }

    /* The taps of an inner position, on their way from memory. */
    struct fetched {
        line lines[TAPS];
        float across, down;
    };

    static __device__ bool is_signed(const remap_source &source) {
        return sizeof(T) == 2 && source.image.type == CVP_S16;
    }

    template <typename Position>
    static __device__ bool is_inner(const remap_source &source, Position x, Position y) {
        return (near_place_of<TAPS>(x, source.margin).first < source.inner_cols) &
               (near_place_of<TAPS>(y, 0).first < source.inner_rows);
    }

    template <typename Position>
    static __device__ fetched fetch_inner(const remap_source &source, Position x, Position y) {
        const near_place col = near_place_of<TAPS>(x, source.margin), row = near_place_of<TAPS>(y, 0);
        const uint32_t pitch = static_cast<uint32_t>(source.image.pitch);
        const uint8_t *corner =
            static_cast<const uint8_t *>(source.image.data) + (col.first + source.margin) * PIXEL_BYTES;
        fetched taps;
        taps.across = col.fraction, taps.down = row.fraction;
#pragma unroll
        for (int i = 0; i < TAPS; i++)
            taps.lines[i].load(corner + static_cast<uint64_t>(row.first + i) * pitch);
        return taps;
    }

    static __device__ result blend_inner(const remap_source &source, const fetched &taps) {
        tap_row rows[TAPS];
#pragma unroll
        for (int i = 0; i < TAPS; i++)
            rows[i] = taps.lines[i].values();
        return blend(rows, taps.across, taps.down, is_signed(source));
    }

    template <typename Position>
    static __device__ result anywhere(const remap_source &source, Position x, Position y) {
        const cvp_mat &image = source.image;
        const any_place col = any_place_of<TAPS>(x, image.cols, source.border);
        const any_place row = any_place_of<TAPS>(y, image.rows, source.border);
        if (!col.touches_image || !row.touches_image)
            return constant<blended>(source);
        int64_t cols[TAPS];
#pragma unroll
        for (int j = 0; j < TAPS; j++)
            cols[j] = border_index(col.first + j, image.cols, source.border);
        tap_row rows[TAPS];
#pragma unroll
        for (int i = 0; i < TAPS; i++)
            rows[i] = gather(source, border_index(row.first + i, image.rows, source.border), cols);
        return blend(rows, col.fraction, row.fraction, is_signed(source));
    }

    template <typename To>
    static __device__ pack<To, CN> constant(const remap_source &source) {
        pack<To, CN> pixel;
#pragma unroll
        for (int c = 0; c < CN; c++)
            pixel.set(c, stored<To>(source.value[c]));
        return pixel;
    }

    /* A row has TAPS pixels, which may be padded. */
    template <int N>
    static __device__ result blend(const pack<T, N> (&rows)[TAPS], float across, float down, bool has_sign) {
        if constexpr (TAPS == 1) {
            result pixel;
#pragma unroll
            for (int i = 0; i < result::WORDS; i++)
                pixel.words[i] = rows[0].words[i];
            return pixel;
        } else {
            float col_weights[TAPS], row_weights[TAPS];
            find_weights(across, sizeof(T) == 1 ? 0x1p100f : 1, col_weights);
            find_weights(down, sizeof(T) == 1 ? 0x1p49f : 1, row_weights);
            result pixel;
#pragma unroll
            for (int c = 0; c < CN; c++) {
                float total = 0;
#pragma unroll
                for (int i = 0; i < TAPS; i++) {
                    float sum = 0;
#pragma unroll
                    for (int j = 0; j < TAPS; j++)
                        sum = fmaf(col_weights[j], tap(rows[i], j * (N / TAPS) + c, has_sign), sum);
                    total = fmaf(row_weights[i], sum, total);
                }
                pixel.set(c, total);
            }
            return pixel;
        }
    }

  private:
    template <typename To>
    static __device__ To stored(float value) {
        if constexpr (std::is_same_v<To, float>)
            return value;
        else
            return static_cast<To>(static_cast<int32_t>(value));
    }

    static __device__ tap_row gather(const remap_source &source, int64_t row, const int64_t (&cols)[TAPS]) {
        const uint8_t *data = static_cast<const uint8_t *>(source.image.data);
        tap_row taps;
#pragma unroll
        for (int j = 0; j < TAPS; j++) {
            const bool exists = (row | cols[j]) >= 0;
            const int64_t offset = row * source.image.pitch + cols[j] * PIXEL_BYTES;
#pragma unroll
            for (int c = 0; c < CN; c++)
                taps.set(j * CN + c,
                         exists ? reinterpret_cast<const T *>(data + offset)[c] : stored<T>(source.value[c]));
        }
        return taps;
    }

    /* A byte is not converted but read as a subnormal, which is 2^-149 of it. The weights make up for that exactly. */
    template <int N>
    static __device__ float tap(const pack<T, N> &row, int i, bool has_sign) {
        if constexpr (sizeof(T) == 1)
            return __uint_as_float(number_at(row, i, false));
        else
            return real_at<float>(row, i, has_sign);
    }
};

} // namespace cvp

#endif
