/* Two ways along a row of a window, with the same results: one in binary64 that holds anywhere, and a quicker one in
 * fixed point for rows inside the image. */
#ifndef GPU_SURF_PATCH_WALK_CUH
#define GPU_SURF_PATCH_WALK_CUH

#include "gpu/surf/patch_layout.cuh"

namespace {

/* A row that starts further out than this stays outside any image, on the same side. */
constexpr float FAR = 1048576.0f;
/* As WHOLE, for doubles of either sign. */
constexpr double WHOLE_DOUBLE = 0x1.8p52;
/* One pixel, in fixed point. */
constexpr float PIXEL = 0x1p32f;
/* Added to a position, it leaves the fraction in the low word, and ORIGIN_BITS plus the pixel in the high word. */
constexpr double ORIGIN = 0x1p20;
constexpr uint32_t ORIGIN_BITS = 0x41300000u;

/* A quad, and the position within it in units of 1 / PIXEL. */
struct tap {
    uint32_t quad;
    float right, down;
};

struct general_walk {
    float start_x, start_y, step_x, step_y;
    double column;
};

/* Positions have ORIGIN added. */
struct interior_walk {
    double x, y, step_x, step_y;
};

__device__ inline general_walk walk_from(const cvp_window &row, int32_t column) {
    return {clamp_to(row.x, -FAR, FAR), clamp_to(row.y, -FAR, FAR), row.cosine, -row.sine, double(column)};
}

/* column x step is exact in binary64, so fusing changes nothing. */
__device__ inline double2 position_at(const general_walk &walk, double column) {
    return {fma(column, double(walk.step_x), double(walk.start_x)),
            fma(column, double(walk.step_y), double(walk.start_y))};
}

__device__ inline int32_t floor_of(double value) {
    return __double2loint(__dadd_rd(value, WHOLE_DOUBLE));
}

__device__ inline float fraction_of(double value) {
    return PIXEL * float(__dsub_rn(value, __dsub_rn(__dadd_rd(value, WHOLE_DOUBLE), WHOLE_DOUBLE)));
}

__device__ inline int32_t nearest_within(double value, int32_t size) {
    return min(max(__double2loint(__dadd_rn(value, WHOLE_DOUBLE)), 0), size - 1);
}

__device__ inline bool has_neighbours(const cvp_mat &image, double2 at) {
    return uint32_t(floor_of(at.x)) < uint32_t(image.cols) - 1 && uint32_t(floor_of(at.y)) < uint32_t(image.rows) - 1;
}

/* From 2^-9 up, a float has no bit below 1 / PIXEL. */
__device__ inline bool fits_fixed_point(float value) {
    return fabsf(value) >= 0x1p-9f || value == 0;
}

__device__ inline bool is_interior(const cvp_mat &image, const general_walk &walk, int32_t samples) {
    return fits_fixed_point(walk.start_x) && fits_fixed_point(walk.start_y) && fits_fixed_point(walk.step_x) &&
           fits_fixed_point(walk.step_y) && has_neighbours(image, position_at(walk, walk.column)) &&
           has_neighbours(image, position_at(walk, walk.column + (samples - 1)));
}

__device__ inline interior_walk as_interior(const general_walk &walk) {
    const double2 at = position_at(walk, walk.column);
    return {at.x + ORIGIN, at.y + ORIGIN, walk.step_x, walk.step_y};
}

__device__ inline tap next_tap(const cvp_patch_job &job, general_walk &walk) {
    const double2 at = position_at(walk, walk.column++);
    const int32_t width = int32_t(job.image.cols), height = int32_t(job.image.rows);
    const bool blended = has_neighbours(job.image, at);
    const int32_t x = blended ? floor_of(at.x) : nearest_within(at.x, width);
    const int32_t y = blended ? floor_of(at.y) : nearest_within(at.y, height);
    return {__ldg(job.quads + quad_index(x, y, height)), blended ? fraction_of(at.x) : 0.0f,
            blended ? fraction_of(at.y) : 0.0f};
}

__device__ inline tap next_tap(const cvp_patch_job &job, interior_walk &walk) {
    const uint32_t height = uint32_t(job.image.rows);
    const uint32_t index = quad_index(__double2hiint(walk.x), __double2hiint(walk.y), height) -
                           quad_index(ORIGIN_BITS, ORIGIN_BITS, height);
    const tap read = {__ldg(job.quads + index), float(uint32_t(__double2loint(walk.x))),
                      float(uint32_t(__double2loint(walk.y)))};
    walk.x += walk.step_x;
    walk.y += walk.step_y;
    return read;
}

__device__ inline float value_of(tap read) {
    const auto pixel = [&](uint32_t byte) {
        return __uint_as_float(__byte_perm(read.quad, WHOLE_BITS, 0x7440 + byte));
    };
    return blend(pixel(0), pixel(1), pixel(2), pixel(3), read.right, read.down, PIXEL);
}

} // namespace

#endif
