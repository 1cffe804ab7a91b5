/* A footprint in shared memory, a word for each pixel and with the border filled in. A tap is then one load, with no
 * test and no shift, and lanes in different rows cost no more than lanes in one. */
#ifndef GPU_REMAP_STAGE_CUH
#define GPU_REMAP_STAGE_CUH

#include "gpu/common/frames.cuh"
#include "gpu/common/tile.cuh"
#include "gpu/remap/footprint.cuh"
#include "gpu/remap/sampler.cuh"

namespace cvp {

constexpr int STAGE_THREADS = CVP_REMAP_MOST_THREADS, WORD_BYTES = sizeof(uint32_t);

template <typename T, int CN>
constexpr bool FITS_WORD = CN * sizeof(T) <= WORD_BYTES;

struct stage_memory {
    static constexpr int32_t WORDS = 100 * 96; /* for 64 x 64 pixels, turned by any angle */
    alignas(16) uint32_t words[WORDS];
    int64_t row_offsets[STAGE_THREADS]; /* in the source; negative for the constant */
};

struct stage_layout {
    int32_t stride;  /* in words; 0 if the footprint does not fit */
    uint32_t origin; /* in bytes, modulo 2^32: what biased places give for the footprint's first pixel */
};

/* Where there is room, a pixel's bank depends on its column alone, or for a steep footprint on its row too, so that
 * neighbouring lanes meet different banks. */
template <int TAPS>
__device__ stage_layout lay_out_stage(const footprint &area) {
    constexpr int32_t BANKS = 32;
    if (area.rows > STAGE_THREADS || area.cols > STAGE_THREADS || area.rows * area.cols > stage_memory::WORDS)
        return {};
    const int32_t padded = area.is_steep ? area.cols | QUAD : (area.cols + BANKS - 1) & -BANKS;
    const int32_t stride = area.rows * padded <= stage_memory::WORDS ? padded : area.cols;
    return {stride, ((area.top + TAP_BIAS<TAPS>)*stride + area.left + TAP_BIAS<TAPS>)*WORD_BYTES};
}

/* A load of a quad that is not aligned may read a little on either side. */
template <typename T, int CN>
bool has_aligned_quads(const cvp_mat &image) {
    return is_aligned_to(image, CN * sizeof(T) == WORD_BYTES ? sizeof(uint4) : WORD_BYTES);
}

template <typename T, int CN, int TAPS>
struct stage {
    using pixels_of = sampler<T, CN, TAPS, false>;
    static constexpr int PIXEL_BYTES = CN * sizeof(T);
    stage_memory &memory;
    footprint area;
    stage_layout layout;

    /* The whole block calls this. */
    __device__ void fill(const remap_source &source, bool is_aligned, int32_t thread) const {
        if (!area.lies_in(source.image, is_aligned ? 0 : QUAD))
            fill_by_border_rule(source, thread);
        else if (is_aligned)
            fill_by_quads<true>(source.image, thread);
        else
            fill_by_quads<false>(source.image, thread);
        __syncthreads();
    }

    __device__ typename pixels_of::result sample(float x, float y, bool is_signed) const {
        const near_place col = biased_place_of<TAPS>(x), row = biased_place_of<TAPS>(y);
        const uint32_t offset = (row.first * layout.stride + col.first) * WORD_BYTES - layout.origin;
        const auto *taps = reinterpret_cast<const uint32_t *>(reinterpret_cast<const uint8_t *>(memory.words) + offset);
        pack<T, TAPS * WORD_BYTES / sizeof(T)> rows[TAPS];
#pragma unroll
        for (int i = 0; i < TAPS; i++, taps += layout.stride)
#pragma unroll
            for (int j = 0; j < TAPS; j++)
                rows[i].words[j] = taps[j];
        return pixels_of::blend(rows, col.fraction, row.fraction, is_signed);
    }

  private:
    /* A thread keeps to one of `across` columns, and takes every so many rows. The threads left over have none. */
    struct share {
        int32_t col, row, step;
    };

    __device__ share share_of(int32_t thread, int32_t across) const {
        const int32_t step = small_quotient(STAGE_THREADS, across), row = small_quotient(thread, across);
        return {thread - row * across, row < step ? row : area.rows, step};
    }

    /* Past the last row a thread repeats one of its own, which needs no branch. */
    __device__ uint32_t row_after(int32_t row, int32_t distance) const {
        return row + distance < area.rows ? row + distance : row;
    }

    /* Above a pixel, its word holds anything. */
    static __device__ uint4 spread(const pack<T, QUAD * CN> &quad) {
        uint32_t words[QUAD];
#pragma unroll
        for (int i = 0; i < QUAD; i++) {
            const int first = i * PIXEL_BYTES, last = first + PIXEL_BYTES - 1;
            words[i] = __funnelshift_r(quad.words[first / 4], quad.words[last / 4], first % 4 * 8);
        }
        return make_uint4(words[0], words[1], words[2], words[3]);
    }

    template <bool IS_ALIGNED>
    __device__ void fill_by_quads(const cvp_mat &image, int32_t thread) const {
        constexpr int IN_FLIGHT = 7;
        const share own = share_of(thread, area.cols / QUAD);
        const uint8_t *column = static_cast<const uint8_t *>(image.data) + area.top * image.pitch +
                                (area.left + own.col * QUAD) * PIXEL_BYTES;
        const uint32_t pitch = static_cast<uint32_t>(image.pitch);
#pragma unroll 1
        for (int32_t first = own.row; first < area.rows; first += IN_FLIGHT * own.step) {
            pending_pack<T, QUAD * CN> quads[IN_FLIGHT];
#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++)
                quads[i].request(column + uint64_t{row_after(first, i * own.step)} * pitch, IS_ALIGNED);
#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++) {
                uint32_t *row = memory.words + row_after(first, i * own.step) * layout.stride;
                reinterpret_cast<uint4 *>(row)[own.col] = spread(quads[i].values());
            }
        }
    }

    __device__ void fill_by_border_rule(const remap_source &source, int32_t thread) const {
        constexpr int IN_FLIGHT = 8;
        const cvp_mat &image = source.image;
        if (thread < area.rows) {
            const int64_t row = border_index<int64_t>(area.top + thread, image.rows, source.border);
            memory.row_offsets[thread] = row < 0 ? row : row * image.pitch;
        }
        __syncthreads();
        const share own = share_of(thread, area.cols);
        const int64_t col = border_index<int64_t>(area.left + own.col, image.cols, source.border);
        const uint8_t *column = static_cast<const uint8_t *>(image.data) + col * PIXEL_BYTES;
        const pack<T, CN> constant = pixels_of::template constant<T>(source);
#pragma unroll 1
        for (int32_t first = own.row; first < area.rows; first += IN_FLIGHT * own.step) {
            T values[IN_FLIGHT][CN];
#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++) {
                const int64_t offset = memory.row_offsets[row_after(first, i * own.step)];
#pragma unroll
                for (int c = 0; c < CN; c++)
                    values[i][c] =
                        (offset | col) < 0 ? constant.get(c) : __ldg(reinterpret_cast<const T *>(column + offset) + c);
            }
#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++) {
                pack<T, CN> pixel;
#pragma unroll
                for (int c = 0; c < CN; c++)
                    pixel.set(c, values[i][c]);
                memory.words[row_after(first, i * own.step) * layout.stride + own.col] = pixel.words[0];
            }
        }
    }
};

} // namespace cvp

#endif
