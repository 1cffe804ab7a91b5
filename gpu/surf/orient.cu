/* A warp finds a keypoint's angle. Its lanes first share out the disc's samples, then the 72 directions, so that each
 * direction's sum runs in the contract's order. */
#include "gpu/runtime/chain.cuh"
#include "gpu/surf/describe_common.cuh"

namespace {

constexpr int32_t DIRECTIONS = 72;
constexpr int32_t FAN = 5; /* neighbouring directions that two lanes take: the even one sums u, the odd one v */
constexpr int32_t SECTOR = 5 * FAN, SECTORS = 3; /* the last directions repeat the first */
constexpr int32_t SAMPLES_PER_LANE = (CVP_DISC_SAMPLES + WARP - 1) / WARP;
constexpr int32_t PADDED_SAMPLES = (CVP_DISC_SAMPLES + 3) / 4 * 4;
constexpr float DROPPED = -1.0f, UPRIGHT = 270.0f;

struct alignas(16) votes {
    float components[2][PADDED_SAMPLES];          /* u and v */
    uint32_t directions[SECTORS][PADDED_SAMPLES]; /* a bit for each that the sample counts towards */
};

__device__ float degrees_of(float v, float u) {
    constexpr float DEGREES = float(180 / PI);
    constexpr float K1 = 0.9997878412794807f * DEGREES, K3 = -0.3258083974640975f * DEGREES;
    constexpr float K5 = 0.1555786518463281f * DEGREES, K7 = -0.04432655554792128f * DEGREES;
    const float z = __fdiv_rn(fminf(fabsf(u), fabsf(v)), __fadd_rn(fmaxf(fabsf(u), fabsf(v)), 0x1p-52f));
    const float square = __fmul_rn(z, z);
    float angle = __fadd_rn(__fmul_rn(K7, square), K5);
    angle = __fadd_rn(__fmul_rn(angle, square), K3);
    angle = __fmul_rn(__fadd_rn(__fmul_rn(angle, square), K1), z);
    if (fabsf(u) < fabsf(v))
        angle = __fsub_rn(90.0f, angle);
    if (u < 0)
        angle = __fsub_rn(180.0f, angle);
    return v < 0 ? __fsub_rn(360.0f, angle) : angle;
}

/* The directions less than 30 degrees away are a run of 11 or 12, which may wrap. A sector starts at bit 1, since the
 * compiler tests several bits in one instruction only if bit 0 is not among them. */
__device__ uint32_t directions_near(uint32_t degrees, int32_t sector) {
    const uint32_t run = (degrees % 5 ? 0xfffu : 0x7ffu) << 1;
    const uint32_t first = (degrees / 5 + 2 * DIRECTIONS - 5 - sector * SECTOR) % DIRECTIONS;
    return first < SECTOR ? run << first : run >> min(DIRECTIONS - first, 31u);
}

/* The side of the wavelets, or 0 if the keypoint is dropped whatever the image holds. */
__device__ int32_t wavelet_side(const cvp_orient_job &job, float x, float y, float size) {
    if (window_side(x, y, size) == 0)
        return 0;
    const int32_t side = 2 * __float2int_rn(__fmul_rn(2.0f, scale_of(size)));
    return side > min(job.width, job.height) + 1 ? 0 : side;
}

/* A sum of two floats is the same whether or not it passes through binary64. */
__device__ float contrast(uint32_t plus, uint32_t minus, float per_pixel) {
    return __fsub_rn(__fmul_rn(float(plus), per_pixel), __fmul_rn(float(minus), per_pixel));
}

__device__ float2 haar_at(const cvp_mat &integral, int32_t left, int32_t top, int32_t half, float per_pixel) {
    const int64_t pitch = integral.pitch >> 2;
    const uint32_t *upper = static_cast<const uint32_t *>(integral.data) + uint32_t(top) * pitch + left;
    const uint32_t *middle = upper + half * pitch, *lower = middle + half * pitch;
    const uint32_t corner = upper[0], before = lower[0] - corner, above = upper[2 * half] - corner;
    const uint32_t all = lower[2 * half] - corner - before - above;
    const uint32_t left_half = lower[half] - upper[half] - before, top_half = middle[2 * half] - middle[0] - above;
    return {contrast(all - left_half, left_half, per_pixel), contrast(top_half, all - top_half, per_pixel)};
}

/* The image must hold a wavelet. False if no sample of the warp lies inside the image. */
__device__ bool cast_votes(const cvp_orient_job &job, const cvp_disc_sample (&samples)[SAMPLES_PER_LANE], float x,
                           float y, float scale, int32_t side, votes &cast) {
    const float reach = 0.5f * float(side - 1), per_pixel = __fdiv_rn(1.0f, float(side * (side / 2)));
    float2 haar[SAMPLES_PER_LANE];
    bool any_inside = false;
#pragma unroll
    for (int32_t i = 0; i < SAMPLES_PER_LANE; i++) {
        /* The conversion saturates, so a far position stays outside. */
        const int32_t left = __float2int_rn(__fsub_rn(__fadd_rn(x, __fmul_rn(samples[i].p, scale)), reach));
        const int32_t top = __float2int_rn(__fsub_rn(__fadd_rn(y, __fmul_rn(samples[i].q, scale)), reach));
        const bool inside = left >= 0 && top >= 0 && left <= job.width - side && top <= job.height - side;
        /* A sample outside reads the image's corner and weighs nothing. Without a branch all loads overlap. */
        haar[i] = haar_at(job.integral, inside ? left : 0, inside ? top : 0, side / 2, inside ? per_pixel : 0.0f);
        any_inside |= inside;
    }
#pragma unroll
    for (int32_t i = 0; i < SAMPLES_PER_LANE; i++) {
        if (i * WARP + lane_id() >= CVP_DISC_SAMPLES)
            continue;
        const float u = __fmul_rn(haar[i].x, samples[i].weight), v = __fmul_rn(haar[i].y, samples[i].weight);
        const uint32_t degrees = __float2int_rn(degrees_of(v, u));
        cast.components[0][samples[i].rank] = u;
        cast.components[1][samples[i].rank] = v;
#pragma unroll
        for (int32_t sector = 0; sector < SECTORS; sector++)
            cast.directions[sector][samples[i].rank] = directions_near(degrees, sector);
    }
    return __any_sync(ALL_LANES, any_inside);
}

__device__ float dominant_angle(const votes &cast) {
    const int32_t first = min(lane_id() / 2 * FAN, SECTORS * SECTOR - FAN);
    const float *components = cast.components[lane_id() % 2];
    const uint32_t *directions = cast.directions[first / SECTOR];
    float sums[FAN] = {};
#pragma unroll 16
    for (int32_t sample = 0; sample < CVP_DISC_SAMPLES; sample++) {
        const uint32_t near = directions[sample] >> first % SECTOR;
        const float component = components[sample];
#pragma unroll
        for (int32_t i = 0; i < FAN; i++)
            if (near & 2u << i)
                sums[i] += component;
    }
    float strength = 0, best_own = 0, best_other = 0;
#pragma unroll
    for (int32_t i = 0; i < FAN; i++) {
        const float other = __shfl_xor_sync(ALL_LANES, sums[i], 1);
        const float square = __fadd_rn(__fmul_rn(sums[i], sums[i]), __fmul_rn(other, other));
        if (square > strength) {
            strength = square;
            best_own = sums[i];
            best_other = other;
        }
    }
    /* The first of the strongest lanes has the lowest such direction, and has summed u. */
    const uint32_t weakness = ~__float_as_uint(strength);
    const int32_t winner = __ffs(__ballot_sync(ALL_LANES, weakness == warp_min(weakness))) - 1;
    return __shfl_sync(ALL_LANES, degrees_of(-best_other, best_own), winner);
}

__global__ void __launch_bounds__(CVP_DESCRIBE_MOST_THREADS, RESIDENT_BLOCKS)
    orient(const __grid_constant__ cvp_orient_job job, const __grid_constant__ cvp_disc disc) {
    votes &cast = warp_storage<votes>();
    /* Parameters are read one address at a time, so the block reads each sample only once. */
    __shared__ cvp_disc copy;
    for (uint32_t i = threadIdx.x; i < CVP_DISC_SAMPLES; i += blockDim.x)
        copy.samples[i] = disc.samples[i];
    __syncthreads();
    cvp_disc_sample samples[SAMPLES_PER_LANE];
#pragma unroll
    for (int32_t i = 0; i < SAMPLES_PER_LANE; i++)
        samples[i] = copy.samples[min(i * WARP + lane_id(), CVP_DISC_SAMPLES - 1)];

    join_chain();
    const int32_t length = length_of(job.keypoints);
    for (int64_t index = warp_in_grid(); index < length; index += warps_in_grid()) {
        const cvp_keypoint *keypoint = row_of<const cvp_keypoint>(job.keypoints.rows, index);
        const float x = keypoint->x, y = keypoint->y, size = keypoint->size;
        const int32_t side = wavelet_side(job, x, y, size);
        float angle = DROPPED;
        const bool fits = side > 0 && side <= min(job.width, job.height);
        if (fits && cast_votes(job, samples, x, y, scale_of(size), side, cast)) {
            __syncwarp();
            angle = dominant_angle(cast);
        }
        if (lane_id() == 0)
            *row_of<float>(job.angles, index) = angle;
        __syncwarp();
    }
}

__global__ void set_upright(const __grid_constant__ cvp_orient_job job) {
    join_chain();
    const int32_t length = length_of(job.keypoints);
    for (int64_t index = warp_in_grid() * WARP + lane_id(); index < length; index += warps_in_grid() * WARP) {
        const cvp_keypoint *keypoint = row_of<const cvp_keypoint>(job.keypoints.rows, index);
        *row_of<float>(job.angles, index) =
            wavelet_side(job, keypoint->x, keypoint->y, keypoint->size) > 0 ? UPRIGHT : DROPPED;
    }
}

} // namespace

void cvp_launch_orient(cvp_chain chain, cvp_describe_grid grid, const cvp_orient_job *job, const cvp_disc *disc) {
    if (job->upright)
        launch_chained(chain, set_upright, grid.blocks, grid.warps * WARP, 0, *job);
    else
        launch_chained(chain, orient, grid.blocks, grid.warps * WARP, grid.warps * sizeof(votes), *job, *disc);
}
