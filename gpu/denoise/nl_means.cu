/* Non-local means as a pipeline of warps. For each group of offsets the leading warps start the column sums of squared
 * differences; each further warp slides them down its own rows, weighs those rows' pixels, and hands the sums on. */
#include <math.h>

#include "cvparity/denoise.h"
#include "gpu/common/border.cuh"
#include "gpu/denoise/job.h"

namespace {

constexpr int32_t WARP = 32, COLS = CVP_DENOISE_LANE_COLS, QUAD = CVP_DENOISE_QUAD, PAD_THREADS = 256;
constexpr int32_t LINK_QUADS = QUAD * COLS / QUAD * WARP; /* what one warp hands to the next */
constexpr uint32_t ALL_LANES = 0xffffffff;
static_assert(CVP_NL_MEANS_MAX_BLOCK <= 4 * COLS, "block_sums adds up the totals of at most 4 lanes");

/* For one offset: the sums over a block's height, accumulated from the lane's first column to each of its columns. */
using Prefixes = uint32_t[COLS];

__device__ float power_of_two(float exponent) {
    float power;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(exponent));
    return power;
}

/* Exact, and spares the conversion unit. */
__device__ float channel_of(uint32_t pixel, int32_t channel) {
    return __uint_as_float(__byte_perm(pixel, 0x4b000000, 0x7440 + channel)) - 0x1p23F;
}

__device__ uint4 gather_quad(const cvp_mat &src, const uint8_t *row, int64_t first) {
    uint32_t pixels[QUAD] = {};
#pragma unroll
    for (int32_t i = 0; i < QUAD; i++) {
        const uint8_t *pixel = row + cvp::border_index(first + i, src.cols, CVP_BORDER_REFLECT101) * src.channels;
#pragma unroll
        for (int32_t c = 0; c < 3; c++)
            pixels[i] |= c < src.channels ? uint32_t{pixel[c]} << 8 * c : 0;
    }
    return make_uint4(pixels[0], pixels[1], pixels[2], pixels[3]);
}

__global__ void __launch_bounds__(PAD_THREADS) pad_image(const cvp_denoise_job job) {
    const int64_t index = int64_t{blockIdx.x} * PAD_THREADS + threadIdx.x;
    const int64_t y = index / (2 * job.half_row), place = index - y * 2 * job.half_row;
    if (y >= job.padded_rows)
        return;
    const int64_t quad = place < job.half_row ? 2 * place : 2 * (place - job.half_row) + 1;
    const int64_t from = cvp::border_index(y - job.reach - job.radius - 1, job.src.rows, CVP_BORDER_REFLECT101);
    const uint8_t *row = static_cast<const uint8_t *>(job.src.data) + from * job.src.pitch;
    job.compared[index] = gather_quad(job.src, row, quad * QUAD - job.margin - job.radius);
    job.averaged[index] = gather_quad(job.src, row, quad * QUAD - job.margin);
}

__device__ void unpack(uint4 quad, uint32_t *words) {
    words[0] = quad.x;
    words[1] = quad.y;
    words[2] = quad.z;
    words[3] = quad.w;
}

__device__ uint32_t half_row(const cvp_denoise_job &job) {
    return static_cast<uint32_t>(job.half_row);
}

/* A lane's place in a padded image. */
struct Cursor {
    const uint4 *image;
    uint32_t first, second, pitch; /* in quads; the third quad follows the first */

    __device__ Cursor(const cvp_denoise_job &job, const uint4 *padded, uint32_t origin, uint32_t quad)
        : image(padded), first(origin + (quad & 1) * half_row(job) + quad / 2),
          second(origin + (~quad & 1) * half_row(job) + (quad + 1) / 2), pitch(2 * half_row(job)) {}

    template <int32_t COUNT>
    __device__ void load(int32_t row, uint32_t (&pixels)[COUNT]) const {
#pragma unroll
        for (int32_t i = 0; i < COUNT / QUAD; i++)
            unpack(__ldg(image + ((i == 1 ? second : first) + row * pitch) + i / 2), pixels + i * QUAD);
    }
};

template <bool LEAVING>
__device__ void add_row(const Cursor &own, const Cursor &other, int32_t row, Prefixes (&prefixes)[QUAD]) {
    uint32_t a[COLS], b[COLS + QUAD];
    own.load(row, a);
    other.load(row, b);
#pragma unroll
    for (int32_t offset = 0; offset < QUAD; offset++) {
        uint32_t squares = 0;
#pragma unroll
        for (int32_t x = 0; x < COLS; x++) {
            const uint32_t differences = __vabsdiffu4(a[x], b[x + offset]);
            squares = __dp4a(differences, differences, squares);
            prefixes[offset][x] += LEAVING ? 0 - squares : squares;
        }
    }
}

/* The sums of the blocks that start at the lane's columns, and end `lanes` x COLS + REST columns further on. */
template <int32_t REST>
__device__ void block_sums(const Prefixes &prefixes, int32_t lanes, uint32_t (&sums)[COLS]) {
    const uint32_t total = prefixes[COLS - 1];
    const uint32_t second = __shfl_down_sync(ALL_LANES, total, 1), third = __shfl_down_sync(ALL_LANES, total, 2);
    const uint32_t to_near = (lanes > 0 ? total : 0) + (lanes > 1 ? second : 0) + (lanes > 2 ? third : 0);
    const uint32_t to_far = to_near + __shfl_down_sync(ALL_LANES, total, lanes);
#pragma unroll
    for (int32_t x = 0; x < COLS; x++) {
        const bool is_far = x + REST >= COLS;
        const uint32_t end = __shfl_down_sync(ALL_LANES, prefixes[(x + REST) % COLS], lanes + is_far);
        sums[x] = (is_far ? to_far : to_near) + end - (x ? prefixes[(x + COLS - 1) % COLS] : 0);
    }
}

template <int32_t CN>
struct Means {
    float weights[COLS], sums[COLS][CN];

    template <int32_t REST>
    __device__ void weigh(const cvp_denoise_job &job, const Prefixes (&prefixes)[QUAD], int32_t first_dx,
                          const uint32_t (&pixels)[COLS + QUAD]) {
#pragma unroll
        for (int32_t offset = 0; offset < QUAD; offset++) {
            /* An offset beyond the window gets the weight 0, which costs less than a branch. */
            const float bias = abs(first_dx + offset) > job.reach ? -INFINITY : 0;
            uint32_t squares[COLS];
            block_sums<REST>(prefixes[offset], 2 * job.radius / COLS, squares);
#pragma unroll
            for (int32_t x = 0; x < COLS; x++) {
                const float weight = power_of_two(fmaf(static_cast<float>(squares[x]), job.rate, bias));
                weights[x] += weight;
#pragma unroll
                for (int32_t c = 0; c < CN; c++)
                    sums[x][c] = fmaf(weight, channel_of(pixels[x + offset], c), sums[x][c]);
            }
        }
    }

    /* Registers need constant indices. */
    __device__ void add(const cvp_denoise_job &job, const Prefixes (&prefixes)[QUAD], int32_t first_dx,
                        const uint32_t (&pixels)[COLS + QUAD]) {
        switch (2 * job.radius % COLS) {
        case 0:
            return weigh<0>(job, prefixes, first_dx, pixels);
        case 2:
            return weigh<2>(job, prefixes, first_dx, pixels);
        case 4:
            return weigh<4>(job, prefixes, first_dx, pixels);
        default:
            return weigh<6>(job, prefixes, first_dx, pixels);
        }
    }

    __device__ void store(const cvp_mat &dst, int64_t y, int64_t left) const {
        uint8_t *out = static_cast<uint8_t *>(dst.data) + y * dst.pitch + left * CN;
#pragma unroll
        for (int32_t x = 0; x < COLS; x++)
#pragma unroll
            for (int32_t c = 0; c < CN; c++)
                if (left + x < dst.cols)
                    out[x * CN + c] = static_cast<uint8_t>(__float2int_rn(__fdividef(sums[x][c], weights[x])));
    }
};

__device__ void receive(const uint4 *link, Prefixes (&prefixes)[QUAD]) {
#pragma unroll
    for (int32_t i = 0; i < 2 * QUAD; i++)
        unpack(link[i * WARP], prefixes[i / 2] + i % 2 * QUAD);
}

__device__ void send(const Prefixes (&prefixes)[QUAD], uint4 *link) {
#pragma unroll
    for (int32_t i = 0; i < 2 * QUAD; i++) {
        const uint32_t *words = prefixes[i / 2] + i % 2 * QUAD;
        link[i * WARP] = make_uint4(words[0], words[1], words[2], words[3]);
    }
}

template <int32_t CN>
__global__ void __launch_bounds__(CVP_DENOISE_MOST_WARPS *WARP, 1) weigh_tiles(const cvp_denoise_job job) {
    constexpr int32_t ROWS = CVP_DENOISE_BAND_ROWS(CN);
    extern __shared__ uint4 links[];
    /* Through a shuffle, so that the compiler knows that a warp's lanes branch alike. */
    const int32_t warp = __shfl_sync(ALL_LANES, static_cast<int32_t>(threadIdx.x) / WARP, 0), lane = threadIdx.x % WARP;
    const int32_t warps = job.leads + job.bands, block = 2 * job.radius + 1, turns = (2 * job.reach + 1) * job.groups;
    const uint32_t across = static_cast<uint32_t>(job.tiles_across);
    const int64_t top = int64_t{blockIdx.x / across} * job.tile_rows + max(warp - job.leads, 0) * ROWS;
    const int64_t left = int64_t{blockIdx.x % across} * job.tile_cols + lane * COLS;
    /* Row 0 of a cursor is the one that leaves the sums as they reach row `top`. */
    const uint32_t pitch = 2 * half_row(job), origin = static_cast<uint32_t>((top + job.reach) * pitch + left / COLS);
    const Cursor own(job, job.compared, origin, job.margin / QUAD);

    Means<CN> means[ROWS] = {};
    for (int32_t turn = -warp, dy = -job.reach, group = 0; turn < turns + warps - 1 - warp; turn++) {
        const bool works = turn >= 0 && turn < turns && top < job.src.rows;
        Prefixes prefixes[QUAD] = {};
        if (works && warp > 0)
            receive(links + (warp - 1) * LINK_QUADS + lane, prefixes);
        __syncthreads();
        if (works) {
            const Cursor other(job, job.compared, origin + dy * pitch, group);
            if (warp < job.leads) {
#pragma unroll 2
                for (int32_t row = warp; row < block; row += job.leads)
                    add_row<false>(own, other, row, prefixes);
            } else {
                const Cursor averaged(job, job.averaged, origin + dy * pitch, group);
#pragma unroll
                for (int32_t row = 0; row < ROWS; row++) {
                    uint32_t pixels[COLS + QUAD];
                    averaged.load(row + job.radius + 1, pixels);
                    add_row<false>(own, other, row + block, prefixes);
                    add_row<true>(own, other, row, prefixes);
                    means[row].add(job, prefixes, group * QUAD - job.margin, pixels);
                }
            }
            if (warp < warps - 1)
                send(prefixes, links + warp * LINK_QUADS + lane);
            group = group + 1 < job.groups ? group + 1 : 0;
            dy += group == 0;
        }
        __syncthreads();
    }
#pragma unroll
    for (int32_t row = 0; row < ROWS; row++)
        if (warp >= job.leads && lane * COLS < job.tile_cols && top + row < job.dst.rows)
            means[row].store(job.dst, top + row, left);
}

} // namespace

void cvp_launch_nl_means(cudaStream_t stream, const cvp_denoise_job *job) {
    const uint32_t pads = static_cast<uint32_t>(cvp_ceil_div(job->padded_rows * 2 * job->half_row, PAD_THREADS));
    pad_image<<<pads, PAD_THREADS, 0, stream>>>(*job);
    const uint32_t tiles = static_cast<uint32_t>(job->tiles), warps = static_cast<uint32_t>(job->leads + job->bands);
    const auto weigh = job->src.channels == 1   ? weigh_tiles<1>
                       : job->src.channels == 2 ? weigh_tiles<2>
                                                : weigh_tiles<3>;
    weigh<<<tiles, warps * WARP, (warps - 1) * LINK_QUADS * sizeof(uint4), stream>>>(*job);
}
