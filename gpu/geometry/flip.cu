/* Flip. Each thread makes aligned vectors of the destination in registers; in place, it swaps mirrored pairs. */
#include "gpu/common/vectors.cuh"
#include "gpu/geometry/launch.h"

namespace cvp::geometry {
namespace {

/* Every size of a pixel divides this, so a long offset needs no division by a variable. */
constexpr uint32_t PIXEL_PERIOD = 96;

__device__ int place_in_pixel(int64_t offset, uint32_t pixel_bytes) {
    return uint32_t(uint64_t(offset + PIXEL_PERIOD) % PIXEL_PERIOD) % pixel_bytes;
}

/* The vector at either end of a row. In two halves, or this rare path would set the kernel's registers. */
__device__ void move_bytes(uint8_t *to, const uint8_t *from, int64_t offset, int64_t row_bytes, int pixel_bytes,
                           bool mirrors) {
    constexpr int HALF = VECTOR / 2;
    const uint32_t inside = bytes_inside(offset, row_bytes);
    int place = place_in_pixel(offset, pixel_bytes);
    from += mirrors ? row_bytes - pixel_bytes - offset : offset;
#pragma unroll 1
    for (int first = 0; first < VECTOR; first += HALF) {
        uint8_t bytes[HALF];
#pragma unroll
        for (int i = 0; i < HALF; i++) {
            if (inside >> first >> i & 1)
                bytes[i] = __ldg(from + (mirrors ? 2 * place - first - i : first + i));
            place = place + 1 == pixel_bytes ? 0 : place + 1;
        }
#pragma unroll
        for (int i = 0; i < HALF; i++)
            if (inside >> first >> i & 1)
                to[offset + first + i] = bytes[i];
    }
}

/* Reads the pixels that a vector touches as aligned words, and reorders their bytes. For pixels of up to 4 bytes. */
template <int PIXEL, bool MIRRORS>
struct window_reader {
    static constexpr int PIXELS = (VECTOR + 2 * (PIXEL - 1)) / PIXEL, BYTES = PIXELS * PIXEL, WORDS = (BYTES + 3) / 4;
    static constexpr int MARGIN = 12; /* the most that it reads beyond the vector's mirror image */
    uint32_t words[WORDS + 1], shift, place;

    __device__ void load(const uint8_t *from, int64_t offset, int64_t row_bytes, int) {
        place = uint64_t(offset) % PIXEL;
        from += MIRRORS ? row_bytes - (offset - place) - BYTES : offset;
        shift = past_vector(from) % 4;
#pragma unroll
        for (int i = 0; i <= WORDS; i++)
            words[i] = __ldg(reinterpret_cast<const uint32_t *>(from - shift) + i);
    }

    __device__ byte_vector result() const {
        uint32_t source[WORDS], ordered[5] = {};
#pragma unroll
        for (int i = 0; i < WORDS; i++)
            source[i] = __funnelshift_r(words[i], words[i + 1], 8 * shift);
#pragma unroll
        for (int i = 0; i < BYTES; i++) {
            const int from = MIRRORS ? BYTES - PIXEL - i + 2 * (i % PIXEL) : i, nibble = i % 4 * 4;
            const uint32_t selector = (0x3210 & ~(15 << nibble)) | (4 + from % 4) << nibble;
            ordered[i / 4] = MIRRORS ? __byte_perm(ordered[i / 4], source[from / 4], selector) : source[i / 4];
        }
        byte_vector bytes;
#pragma unroll
        for (int i = 0; i < 4; i++)
            bytes.words[i] = __funnelshift_r(ordered[i], ordered[i + 1], 8 * place);
        return bytes;
    }
};

/* Reads each unit from its mirrored place. For pixels and rows that are aligned to Unit. */
template <typename Unit>
struct unit_reader {
    static constexpr int SIZE = sizeof(Unit), COUNT = VECTOR / SIZE, MARGIN = 0;
    Unit units[COUNT];

    __device__ void load(const uint8_t *from, int64_t offset, int64_t row_bytes, int pixel_bytes) {
        int place = place_in_pixel(offset, pixel_bytes);
        from += row_bytes - pixel_bytes - offset;
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            units[i] = __ldg(reinterpret_cast<const Unit *>(from + (2 * place - i * SIZE)));
            place = place + SIZE == pixel_bytes ? 0 : place + SIZE;
        }
    }

    __device__ byte_vector result() const {
        pack<Unit, COUNT> packed;
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            packed.set(i, units[i]);
        return {{packed.words[0], packed.words[1], packed.words[2], packed.words[3]}};
    }
};

/* Blocks are numbered along the rows first, and have 2^lane_bits threads along a row. */
struct block_grid {
    uint32_t across, lane_bits, blocks;

    block_grid(int64_t rows, int64_t cols, int32_t most_lanes, int32_t items) : lane_bits(0) {
        while (1 << lane_bits < cvp_min(cols, most_lanes))
            lane_bits++;
        across = cvp_ceil_div(cols, 1 << lane_bits);
        blocks = across * cvp_ceil_div(rows, (THREADS >> lane_bits) * items);
    }

    __device__ int64_t col() const {
        return (int64_t{blockIdx.x % across} << lane_bits) + (threadIdx.x & ((1U << lane_bits) - 1));
    }

    __device__ int64_t first_row(int items) const {
        return (int64_t{blockIdx.x / across} * (THREADS >> lane_bits) + (threadIdx.x >> lane_bits)) * items;
    }
};

template <typename Reader, int ITEMS>
__global__ void __launch_bounds__(THREADS) flip_vectors(const cvp_move_job job, const block_grid grid) {
    const int64_t top = grid.first_row(ITEMS), start = grid.col() * VECTOR, row_bytes = job.src.cols * job.pixel_bytes;
    const int64_t src_step = job.mirrors_y ? -job.src.pitch : job.src.pitch;
    const uint8_t *from = row_start(job.src, job.mirrors_y ? job.src.rows - 1 - top : top);
    uint8_t *to = row_start(job.dst, top);
    const auto is_inner = [&](int64_t offset) {
        return offset >= Reader::MARGIN && offset + VECTOR + Reader::MARGIN <= row_bytes;
    };
    /* Far enough from the ends for any row's alignment. */
    if (top + ITEMS <= job.dst.rows && is_inner(start - (VECTOR - job.alignment)) && is_inner(start)) {
        Reader readers[ITEMS];
#pragma unroll
        for (int i = 0; i < ITEMS; i++)
            readers[i].load(from + i * src_step, start - past_vector(to + i * job.dst.pitch), row_bytes,
                            job.pixel_bytes);
#pragma unroll
        for (int i = 0; i < ITEMS; i++, to += job.dst.pitch)
            readers[i].result().store(to + start - past_vector(to));
        return;
    }
#pragma unroll 1
    for (int i = 0; i < ITEMS && top + i < job.dst.rows; i++, to += job.dst.pitch, from += src_step) {
        const int64_t offset = start - past_vector(to);
        if (is_inner(offset)) {
            Reader reader;
            reader.load(from, offset, row_bytes, job.pixel_bytes);
            reader.result().store(to + offset);
        } else if (offset < row_bytes) {
            move_bytes(to, from, offset, row_bytes, job.pixel_bytes, job.mirrors_x);
        }
    }
}

template <typename Reader>
void launch(cudaStream_t stream, const cvp_move_job &job, const cvp_flip_shape &shape) {
    const int64_t vectors = cvp_ceil_div(cvp_row_bytes(&job.dst) + VECTOR - job.alignment, VECTOR);
    const block_grid grid(job.dst.rows, vectors, shape.lanes, shape.items);
    const auto kernel = shape.items == 2 ? flip_vectors<Reader, 2> : flip_vectors<Reader, 4>;
    kernel<<<grid.blocks, THREADS, 0, stream>>>(job, grid);
}

template <typename Unit>
constexpr int SWAPS = sizeof(Unit) < 4    ? 8
                      : sizeof(Unit) == 4 ? 4
                                          : 2;

/* The earlier unit of each pair swaps both. */
template <typename Unit>
__global__ void __launch_bounds__(THREADS) swap_units(const cvp_move_job job, const block_grid grid) {
    constexpr int ITEMS = SWAPS<Unit>;
    const int64_t top = grid.first_row(ITEMS), offset = grid.col() * sizeof(Unit);
    const int64_t row_bytes = job.dst.cols * job.pixel_bytes;
    const int64_t far_offset =
        job.mirrors_x ? row_bytes - job.pixel_bytes - offset + 2 * place_in_pixel(offset, job.pixel_bytes) : offset;
    if (offset >= row_bytes || (!job.mirrors_y && offset >= far_offset))
        return;
    const int64_t rows = job.mirrors_y ? (job.dst.rows + (offset < far_offset)) / 2 : job.dst.rows;
    const int64_t far_step = job.mirrors_y ? -job.dst.pitch : job.dst.pitch;
    uint8_t *near = row_start(job.dst, top) + offset;
    uint8_t *far = row_start(job.dst, job.mirrors_y ? job.dst.rows - 1 - top : top) + far_offset;
    Unit near_units[ITEMS], far_units[ITEMS];
#pragma unroll
    for (int i = 0; i < ITEMS; i++)
        if (top + i < rows) {
            near_units[i] = *reinterpret_cast<Unit *>(near + i * job.dst.pitch);
            far_units[i] = *reinterpret_cast<Unit *>(far + i * far_step);
        }
#pragma unroll
    for (int i = 0; i < ITEMS; i++)
        if (top + i < rows) {
            *reinterpret_cast<Unit *>(near + i * job.dst.pitch) = far_units[i];
            *reinterpret_cast<Unit *>(far + i * far_step) = near_units[i];
        }
}

/* Covers the earlier half of the image, with its middle. */
block_grid swap_grid(const cvp_move_job &job, int64_t unit_bytes, int32_t items) {
    const int64_t units = cvp_row_bytes(&job.dst) / unit_bytes;
    return {job.mirrors_y ? (job.dst.rows + 1) / 2 : job.dst.rows, job.mirrors_y ? units : (units + 1) / 2, THREADS,
            items};
}

template <typename Unit>
void launch_swaps(cudaStream_t stream, const cvp_move_job &job) {
    const block_grid grid = swap_grid(job, sizeof(Unit), SWAPS<Unit>);
    swap_units<Unit><<<grid.blocks, THREADS, 0, stream>>>(job, grid);
}

/* The fewest vectors that hold whole pixels of up to 3 bytes. */
template <int PIXEL>
struct pixel_run {
    static constexpr int VECTORS = PIXEL == 3 ? 3 : 1, BYTES = VECTORS * VECTOR;
    byte_vector vectors[VECTORS];

    __device__ void load(const uint8_t *from) {
#pragma unroll
        for (int i = 0; i < VECTORS; i++)
            vectors[i].load(from + i * VECTOR);
    }

    __device__ void store_mirrored(uint8_t *to) const {
        byte_vector mirrored[VECTORS];
#pragma unroll
        for (int i = 0; i < BYTES; i++) {
            const int from = BYTES - PIXEL - i + 2 * (i % PIXEL);
            mirrored[i / VECTOR].set(i % VECTOR, vectors[from / VECTOR].get(from % VECTOR));
        }
#pragma unroll
        for (int i = 0; i < VECTORS; i++)
            mirrored[i].store(to + i * VECTOR);
    }
};

/* A warp's 32 runs, dealt out vector by vector: a thread that moved its own run would touch only half of each sector.
 */
template <int PIXEL>
struct dealt_runs {
    static constexpr int VECTORS = pixel_run<PIXEL>::VECTORS, WARP = 32;
    uint8_t *places[VECTORS];
    uint4 vectors[VECTORS] = {};

    /* All lanes come here; one without a run gives null. */
    __device__ explicit dealt_runs(uint8_t *own_run) {
#pragma unroll
        for (int i = 0; i < VECTORS; i++) {
            const int vector = i * WARP + threadIdx.x % WARP;
            const uint64_t run = __shfl_sync(~0U, reinterpret_cast<uint64_t>(own_run), vector / VECTORS);
            places[i] = run ? reinterpret_cast<uint8_t *>(run) + vector % VECTORS * VECTOR : nullptr;
            if (places[i])
                vectors[i] = *reinterpret_cast<const uint4 *>(places[i]);
        }
    }

    /* `stage` has VECTORS for each thread of the block. */
    __device__ void mirror(uint4 *stage) {
        uint4 *const dealt = stage + threadIdx.x / WARP * WARP * VECTORS + threadIdx.x % WARP;
#pragma unroll
        for (int i = 0; i < VECTORS; i++)
            dealt[i * WARP] = vectors[i];
        __syncwarp();
        uint8_t *const own = reinterpret_cast<uint8_t *>(stage + threadIdx.x * VECTORS);
        pixel_run<PIXEL> run;
        run.load(own);
        run.store_mirrored(own);
        __syncwarp();
#pragma unroll
        for (int i = 0; i < VECTORS; i++)
            vectors[i] = dealt[i * WARP];
    }

    __device__ void overwrite(const dealt_runs &other) const {
#pragma unroll
        for (int i = 0; i < VECTORS; i++)
            if (other.places[i])
                *reinterpret_cast<uint4 *>(other.places[i]) = vectors[i];
    }
};

/* For aligned rows of whole runs. The earlier run of each pair swaps both; a middle one is its own partner. */
template <int PIXEL>
__global__ void __launch_bounds__(THREADS) swap_runs(const cvp_move_job job, const block_grid grid) {
    using run = pixel_run<PIXEL>;
    __shared__ uint4 stages[2][THREADS * run::VECTORS];
    const int64_t row = grid.first_row(1), far_row = job.mirrors_y ? job.dst.rows - 1 - row : row;
    const int64_t offset = grid.col() * run::BYTES, far_offset = job.dst.cols * PIXEL - run::BYTES - offset;
    const bool is_idle =
        row >= job.dst.rows || far_offset < 0 || row > far_row || (row == far_row && offset > far_offset);
    dealt_runs<PIXEL> near(is_idle ? nullptr : row_start(job.dst, row) + offset);
    dealt_runs<PIXEL> far(is_idle ? nullptr : row_start(job.dst, far_row) + far_offset);
    near.mirror(stages[0]), far.mirror(stages[1]);
    near.overwrite(far), far.overwrite(near);
}

template <int PIXEL>
void launch_runs(cudaStream_t stream, const cvp_move_job &job) {
    const block_grid grid = swap_grid(job, pixel_run<PIXEL>::BYTES, 1);
    swap_runs<PIXEL><<<grid.blocks, THREADS, 0, stream>>>(job, grid);
}

} // namespace
} // namespace cvp::geometry

void cvp_launch_flip(cudaStream_t stream, const cvp_move_job *job, const cvp_flip_shape *shape) {
    using namespace cvp::geometry;
    const int32_t size = job->pixel_bytes, bits = size | job->alignment;
    const auto launcher = !job->mirrors_x ? launch<window_reader<1, false>>
                          : bits % 4 == 0 ? launch<unit_reader<uint32_t>>
                          : size == 1     ? launch<window_reader<1, true>>
                          : size == 2     ? launch<window_reader<2, true>>
                          : size == 3     ? launch<window_reader<3, true>>
                          : size == 4     ? launch<window_reader<4, true>>
                                          : launch<unit_reader<uint16_t>>;
    launcher(stream, *job, *shape);
}

void cvp_launch_flip_in_place(cudaStream_t stream, const cvp_move_job *job) {
    using namespace cvp::geometry;
    const int64_t size = job->pixel_bytes, row_bytes = cvp_row_bytes(&job->dst);
    const int64_t bits = job->alignment | (job->mirrors_x ? size : row_bytes);
    const bool has_runs = job->mirrors_x && (job->alignment | row_bytes) % VECTOR == 0;
    const auto launcher = has_runs && size == 1   ? launch_runs<1>
                          : has_runs && size == 2 ? launch_runs<2>
                          : has_runs && size == 3 ? launch_runs<3>
                          : bits % 2              ? launch_swaps<uint8_t>
                          : bits % 4              ? launch_swaps<uint16_t>
                          : bits % 16             ? launch_swaps<uint32_t>
                                                  : launch_swaps<uint4>;
    launcher(stream, *job);
}
