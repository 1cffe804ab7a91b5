/* The u8 correlation, exactly, on the matrix unit. The left factor is a row of the template at 16 shifts, and the right
 * one 32 bytes from each of 8 rows of the image.
 *
 * Those rows lie 4 apart, and a warp keeps 4 such sets, each a row lower. So the next row of the template needs only
 * one new set. Within a step, lane t of a quad takes bytes 8 t to 8 t + 7 of both factors, which makes one load of
 * them. */
#include "gpu/template/byte_product.cuh"
#include "gpu/template/scores.cuh"

using namespace cvp::scores;

namespace {

constexpr int32_t THREADS = 4 * WARP, SETS = 4, WARP_ROWS = 8 * SETS, STAGED_STEPS = 3;
constexpr int32_t WORD_PITCH = CVP_SHIFTS + STAGED_STEPS * CVP_STEP_BYTES;
static_assert(CVP_BYTE_TILE_ROWS == 2 * WARP_ROWS, "warps lie two by two");

/* What a band and a few steps need. A warp takes `Across` x 16 scores of each of its rows. */
template <int32_t Across>
struct stage {
    static constexpr int32_t COLS = 2 * Across * CVP_SHIFTS;
    static constexpr int32_t PITCH = (COLS + STAGED_STEPS * CVP_STEP_BYTES) / 8 - 1; /* odd, for the banks */
    alignas(16) uint32_t words[CVP_BAND_ROWS][WORD_PITCH];
    uint2 pixels[CVP_BYTE_TILE_ROWS + CVP_BAND_ROWS][PITCH];
};

/* `count` items of each row, a warp to a row. */
template <int32_t Batch, typename Item>
__device__ void copy_rows(Item *to, int32_t to_pitch, const Item *from, int64_t from_pitch, int32_t rows,
                          int32_t count) {
    constexpr int32_t WARPS = THREADS / WARP;
    const int32_t lane = threadIdx.x % WARP;
    if (lane >= count)
        return;
#pragma unroll 1
    for (int32_t first = threadIdx.x / WARP; first < rows; first += Batch * WARPS) {
        Item items[Batch];
#pragma unroll
        for (int32_t i = 0; i < Batch; i++)
            items[i] = __ldg(from + min(first + i * WARPS, rows - 1) * from_pitch + lane);
#pragma unroll
        for (int32_t i = 0; i < Batch; i++)
            if (first + i * WARPS < rows)
                to[(first + i * WARPS) * to_pitch + lane] = items[i];
    }
}

template <int32_t Across>
__device__ void multiply_step(const uint2 *pixels, const uint32_t *words, int32_t rows,
                              uint32_t (&sums)[SETS][Across][4]) {
    constexpr int32_t PITCH = stage<Across>::PITCH, NEXT = CVP_SHIFTS / 8;
    uint2 ring[SETS][Across];
#pragma unroll
    for (int32_t set = 0; set < SETS - 1; set++)
#pragma unroll
        for (int32_t m = 0; m < Across; m++)
            ring[set][m] = pixels[set * PITCH + m * NEXT];
#pragma unroll 1
    for (int32_t row = 0; row < rows; row += SETS, pixels += SETS * PITCH, words += SETS * WORD_PITCH) {
#pragma unroll
        for (int32_t i = 0; i < SETS; i++) {
            const uint32_t *word = words + i * WORD_PITCH;
            const uint32_t shifted[4] = {word[0], word[-8], word[4], word[-4]};
#pragma unroll
            for (int32_t m = 0; m < Across; m++)
                ring[(i + SETS - 1) % SETS][m] = pixels[(i + SETS - 1) * PITCH + m * NEXT];
#pragma unroll
            for (int32_t set = 0; set < SETS; set++)
#pragma unroll
                for (int32_t m = 0; m < Across; m++)
                    multiply_bytes(sums[set][m], shifted, ring[(i + set) % SETS][m]);
        }
    }
}

/* (y, x) is the thread's first score. */
template <int32_t Across>
__device__ void store_sums(const cvp_byte_job &job, int64_t y, int64_t x, const uint32_t (&sums)[SETS][Across][4]) {
    const cvp_mat &dst = job.call.dst;
    const int32_t cols_left = int32_t(min(dst.cols - x, int64_t(INT32_MAX)));
#pragma unroll
    for (int32_t row = 0; row < 2 * SETS; row++) {
        if (y + row >= dst.rows)
            return;
        const auto each = [&](auto store) {
#pragma unroll
            for (int32_t i = 0; i < 2 * Across; i++)
                if (8 * i < cols_left)
                    store(8 * i, sums[row % SETS][i / 2][i % 2 * 2 + row / SETS]);
        };
        uint32_t *to = address<uint32_t>(dst, y + row, x);
        if (job.products)
            each([&](int32_t col, unsigned long long sum) {
                atomicAdd(job.products + (y + row) * dst.cols + x + col, sum);
            });
        else if (job.columns)
            each([&](int32_t col, uint32_t sum) { to[col] = sum; });
        else
            each([&](int32_t col, uint32_t sum) { to[col] = __float_as_uint(float(sum)); });
    }
}

template <int32_t Across>
__global__ void __launch_bounds__(THREADS) byte_products(const cvp_byte_job job) {
    using staged = stage<Across>;
    __shared__ staged held;
    const int32_t warp = threadIdx.x / WARP, quad = threadIdx.x % WARP / 4, in_quad = threadIdx.x % 4;
    const int32_t warp_y = warp / 2 * WARP_ROWS, warp_x = warp % 2 * Across * CVP_SHIFTS;
    const int64_t y = int64_t(blockIdx.x / uint32_t(job.tiles_across)) * CVP_BYTE_TILE_ROWS;
    const int64_t x = int64_t(blockIdx.x % uint32_t(job.tiles_across)) * staged::COLS;
    const bool has_scores = y + warp_y < job.call.dst.rows && x + warp_x < job.call.dst.cols;
    const int32_t first_band = blockIdx.y * job.bands_per_block;
    const int32_t end_band = min(first_band + job.bands_per_block, job.bands * job.call.src.channels);
    uint32_t sums[SETS][Across][4] = {};
    for (int32_t band = first_band; band < end_band; band++) {
        const int32_t channel = band / job.bands, top = band % job.bands * CVP_BAND_ROWS;
        const int32_t rows = min(job.word_rows - top, int32_t(CVP_BAND_ROWS));
        for (int32_t first = 0; first < job.steps; first += STAGED_STEPS) {
            const int32_t steps = min(job.steps - first, STAGED_STEPS), left = first * CVP_STEP_BYTES;
            const uint8_t *pixels = job.planes + (channel * job.plane_rows + y + top) * job.plane_pitch + x + left;
            const uint32_t *words = job.words + (channel * job.word_rows + top) * job.word_pitch + left;
            __syncthreads();
            copy_rows<12>(held.pixels[0], staged::PITCH, reinterpret_cast<const uint2 *>(pixels), job.plane_pitch / 8,
                          CVP_BYTE_TILE_ROWS + rows - 1, (staged::COLS - CVP_SHIFTS + steps * CVP_STEP_BYTES) / 8);
            copy_rows<8>(reinterpret_cast<uint4 *>(held.words), WORD_PITCH / 4, reinterpret_cast<const uint4 *>(words),
                         job.word_pitch / 4, rows, (CVP_SHIFTS + steps * CVP_STEP_BYTES) / 4);
            __syncthreads();
            for (int32_t k = 0; has_scores && k < steps * CVP_STEP_BYTES; k += CVP_STEP_BYTES)
                multiply_step<Across>(&held.pixels[warp_y + SETS * quad][(warp_x + k) / 8 + in_quad],
                                      &held.words[0][CVP_SHIFTS + k + 8 * in_quad - quad], rows, sums);
        }
    }
    store_sums<Across>(job, y + warp_y + 2 * SETS * in_quad, x + warp_x + quad, sums);
}

} // namespace

void cvp_launch_byte_products(cudaStream_t stream, const cvp_byte_job *job) {
    const auto kernel = job->tile_cols == stage<2>::COLS ? byte_products<2> : byte_products<4>;
    const dim3 blocks(uint32_t(job->tiles), uint32_t(job->slabs));
    kernel<<<blocks, THREADS, 0, stream>>>(*job);
}
