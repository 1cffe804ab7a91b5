/* A warp finds a keypoint's angle. Its lanes first share out the disc's samples, then the 72 directions, so that each
 * direction's sum runs in the contract's order. */
#include "gpu/surf/describe_common.cuh"

namespace {

constexpr int32_t DIRECTIONS = 72;
constexpr int32_t SECTORS = 3; /* a lane takes one direction from each */
constexpr int32_t SECTOR = DIRECTIONS / SECTORS;
constexpr int32_t SAMPLES_PER_LANE = (CVP_DISC_SAMPLES + WARP - 1) / WARP;
constexpr int32_t PADDED_SAMPLES = (CVP_DISC_SAMPLES + 3) / 4 * 4;
constexpr float DROPPED = -1.0f, UPRIGHT = 270.0f;

struct alignas(16) votes {
    float u[PADDED_SAMPLES], v[PADDED_SAMPLES];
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

/* The directions less than 30 degrees away are a run of 11 or 12, which may wrap. */
__device__ uint32_t directions_near(uint32_t degrees, int32_t sector) {
    const uint32_t run = degrees % 5 ? 0xfffu : 0x7ffu;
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
    const uint32_t *upper = row_of<const uint32_t>(integral, top) + left;
    const uint32_t *middle = row_of<const uint32_t>(integral, top + half) + left;
    const uint32_t *lower = row_of<const uint32_t>(integral, top + 2 * half) + left;
    const uint32_t corner = upper[0], before = lower[0] - corner, above = upper[2 * half] - corner;
    const uint32_t all = lower[2 * half] - corner - before - above;
    const uint32_t left_half = lower[half] - upper[half] - before, top_half = middle[2 * half] - middle[0] - above;
    return {contrast(all - left_half, left_half, per_pixel), contrast(top_half, all - top_half, per_pixel)};
}

/* False if no sample of the warp lies inside the image. */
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
        haar[i] = inside ? haar_at(job.integral, left, top, side / 2, per_pixel) : float2{0, 0};
        any_inside |= inside;
    }
#pragma unroll
    for (int32_t i = 0; i < SAMPLES_PER_LANE; i++) {
        if (i * WARP + lane_index() >= CVP_DISC_SAMPLES)
            continue;
        const float u = __fmul_rn(haar[i].x, samples[i].weight), v = __fmul_rn(haar[i].y, samples[i].weight);
        const uint32_t degrees = __float2int_rn(degrees_of(v, u));
        cast.u[samples[i].rank] = u;
        cast.v[samples[i].rank] = v;
#pragma unroll
        for (int32_t sector = 0; sector < SECTORS; sector++)
            cast.directions[sector][samples[i].rank] = directions_near(degrees, sector);
    }
    return __any_sync(ALL_LANES, any_inside);
}

__device__ float dominant_angle(const votes &cast) {
    const int32_t lane = lane_index();
    const uint32_t mine = lane < SECTOR ? 1u << lane : 0;
    float u[SECTORS] = {}, v[SECTORS] = {};
#pragma unroll
    for (int32_t i = 0; i < CVP_DISC_SAMPLES; i++) {
        const float sample_u = cast.u[i], sample_v = cast.v[i];
#pragma unroll
        for (int32_t sector = 0; sector < SECTORS; sector++)
            if (cast.directions[sector][i] & mine) {
                u[sector] = __fadd_rn(u[sector], sample_u);
                v[sector] = __fadd_rn(v[sector], sample_v);
            }
    }
    float strength = 0, best_u = 0, best_v = 0;
    uint32_t direction = 0;
#pragma unroll
    for (int32_t sector = 0; sector < SECTORS; sector++) {
        const float square = __fadd_rn(__fmul_rn(u[sector], u[sector]), __fmul_rn(v[sector], v[sector]));
        if (square > strength) {
            strength = square;
            best_u = u[sector];
            best_v = v[sector];
            direction = sector * SECTOR + lane;
        }
    }
    /* The strongest wins, and the lowest direction among equals. */
    uint64_t key = uint64_t(__float_as_uint(strength)) << 32 | ~direction;
#pragma unroll
    for (int32_t distance = WARP / 2; distance > 0; distance /= 2) {
        const uint64_t other = __shfl_xor_sync(ALL_LANES, key, distance);
        key = other > key ? other : key;
    }
    return __shfl_sync(ALL_LANES, degrees_of(-best_v, best_u), ~uint32_t(key) % SECTOR);
}

__global__ void __launch_bounds__(CVP_DESCRIBE_MOST_THREADS, RESIDENT_BLOCKS)
    orient(const __grid_constant__ cvp_orient_job job, const __grid_constant__ cvp_disc disc) {
    votes &cast = warp_storage<votes>();
    cvp_disc_sample samples[SAMPLES_PER_LANE];
#pragma unroll
    for (int32_t i = 0; i < SAMPLES_PER_LANE; i++)
        samples[i] = disc.samples[min(i * WARP + lane_index(), CVP_DISC_SAMPLES - 1)];

    const int32_t length = length_of(job.keypoints);
    for (int64_t index = warp_in_grid(); index < length; index += warps_in_grid()) {
        const cvp_keypoint *keypoint = row_of<const cvp_keypoint>(job.keypoints.rows, index);
        const float x = keypoint->x, y = keypoint->y, size = keypoint->size;
        const int32_t side = wavelet_side(job, x, y, size);
        float angle = DROPPED;
        if (side > 0 && cast_votes(job, samples, x, y, scale_of(size), side, cast)) {
            __syncwarp();
            angle = dominant_angle(cast);
        }
        if (lane_index() == 0)
            *row_of<float>(job.angles, index) = angle;
        __syncwarp();
    }
}

__global__ void set_upright(const __grid_constant__ cvp_orient_job job) {
    const int32_t length = length_of(job.keypoints);
    for (int64_t index = warp_in_grid() * WARP + lane_index(); index < length; index += warps_in_grid() * WARP) {
        const cvp_keypoint *keypoint = row_of<const cvp_keypoint>(job.keypoints.rows, index);
        *row_of<float>(job.angles, index) =
            wavelet_side(job, keypoint->x, keypoint->y, keypoint->size) > 0 ? UPRIGHT : DROPPED;
    }
}

} // namespace

void cvp_launch_orient(cudaStream_t stream, cvp_describe_grid grid, const cvp_orient_job *job, const cvp_disc *disc) {
    if (job->upright)
        set_upright<<<grid.blocks, grid.warps * WARP, 0, stream>>>(*job);
    else
        orient<<<grid.blocks, grid.warps * WARP, grid.warps * sizeof(votes), stream>>>(*job, *disc);
}
