/* Keypoints and candidates as sort keys, and back. */
#ifndef GPU_SURF_KEYS_CUH
#define GPU_SURF_KEYS_CUH

#include "gpu/surf/detect.h"

constexpr uint32_t FLOAT_SIGN = 0x80000000;
/* A keypoint's coordinates are above 2, so the top two bits of each are always 01. */
constexpr uint32_t COORDINATE_BITS = 0x3fffffff;

__device__ inline void append(const cvp_sort_job &sort, cvp_sort_key key) {
    sort.keys[atomicAdd(sort.appended, 1u)] = key;
}

__device__ inline cvp_sort_key key_of(cvp_surf_candidate at) {
    return {uint64_t(at.octave) << 32 | uint32_t(at.layer), uint64_t(at.row) << 32 | uint32_t(at.col)};
}

__device__ inline cvp_surf_candidate candidate_of(cvp_sort_key key) {
    return {int32_t(key.high >> 32), int32_t(key.high), int32_t(key.low >> 32), int32_t(key.low)};
}

/* Turns a float's bits into a number that falls as the float rises, and back. */
__device__ inline uint32_t falling(uint32_t bits) {
    return bits & FLOAT_SIGN ? bits : bits ^ ~FLOAT_SIGN;
}

/* From the top: response, size, octave, y, x, laplacian. A response of -0 ranks as 0, and is marked in the last bit. */
__device__ inline cvp_sort_key key_of(const cvp_keypoint &point) {
    const uint32_t response = __float_as_uint(point.response);
    const bool minus_zero = response == FLOAT_SIGN;
    const uint64_t y = ~__float_as_uint(point.y) & COORDINATE_BITS, x = __float_as_uint(point.x) & COORDINATE_BITS;
    return {uint64_t(falling(minus_zero ? 0 : response)) << 32 | ~(uint32_t(point.size) << 4 | uint32_t(point.octave)),
            y << 33 | x << 3 | uint32_t(1 - point.laplacian) << 1 | minus_zero};
}

__device__ inline cvp_keypoint keypoint_of(cvp_sort_key key) {
    const auto coordinate = [](uint64_t bits) {
        return __uint_as_float((uint32_t(bits) & COORDINATE_BITS) | 1u << 30);
    };
    const uint32_t scale = ~uint32_t(key.high), response = key.low & 1 ? FLOAT_SIGN : falling(uint32_t(key.high >> 32));
    return {
        coordinate(key.low >> 3), coordinate(~key.low >> 33),          float(scale >> 4), -1, __uint_as_float(response),
        float(scale & 15),        float(1 - int32_t(key.low >> 1 & 3))};
}

#endif
