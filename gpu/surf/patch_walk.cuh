/* Two ways along a row of a window, with the same results: one in binary64 that holds anywhere, and a quicker one in
 * fixed point for rows inside the image.
 *
 * Both give a sample as a subnormal float, whose bits are the whole number itself. Those need no conversion, and the
 * card multiplies them at full speed. */
#ifndef GPU_SURF_PATCH_WALK_CUH
#define GPU_SURF_PATCH_WALK_CUH

#include "gpu/surf/patch_quads.cuh"

namespace {

/* The float whose bits are 1. */
constexpr float SAMPLE_UNIT = 0x1p-149f;
/* A row that starts further out than this stays outside any image, on the same side. */
constexpr float FAR = 1048576.0f;
/* As WHOLE, for doubles of either sign. */
constexpr double WHOLE_DOUBLE = 0x1.8p52;
/* One pixel, in fixed point. */
constexpr float PIXEL = 0x1p32f;

/* A quad, and the position within it. */
struct tap {
    uint32_t quad;
    float right, down;
};

class general_walk {
  public:
    __device__ general_walk(const cvp_window &row, int32_t first)
        : start_x(clamp_to(row.x, -FAR, FAR)), start_y(clamp_to(row.y, -FAR, FAR)), step_x(row.cosine),
          step_y(-row.sine), column(first) {}

    __device__ tap next_tap(const cvp_patch_job &job) {
        /* column x step is exact in binary64, so fusing changes nothing. */
        const double x = fma(column, step_x, start_x), y = fma(column, step_y, start_y);
        column++;
        const int32_t last_x = int32_t(job.image.cols) - 1, last_y = int32_t(job.image.rows) - 1;
        const double left = __dadd_rd(x, WHOLE_DOUBLE), top = __dadd_rd(y, WHOLE_DOUBLE);
        const bool blended = is_below(left, last_x) & is_below(top, last_y);
        const int32_t nearest_x = nearest_up_to(x, last_x), nearest_y = nearest_up_to(y, last_y);
        const float right = float(x - (left - WHOLE_DOUBLE)), down = float(y - (top - WHOLE_DOUBLE));
        const uint32_t index = quad_index(blended ? __double2loint(left) : nearest_x,
                                          blended ? __double2loint(top) : nearest_y, last_y + 1);
        return {job.quads[index], blended ? right : 0.0f, blended ? down : 0.0f};
    }

    __device__ static float sample_of(tap read) {
        const auto pixel = [&](uint32_t byte) {
            return __uint_as_float(__byte_perm(read.quad, WHOLE_BITS, 0x7440 + byte));
        };
        return __fmul_rn(blend(pixel(0), pixel(1), pixel(2), pixel(3), read.right, read.down), SAMPLE_UNIT);
    }

  private:
    /* False for a negative number too. */
    __device__ static bool is_below(double whole, int32_t limit) {
        return uint32_t(__double2loint(whole)) < uint32_t(limit);
    }

    __device__ static int32_t nearest_up_to(double value, int32_t last) {
        return max(min(__double2loint(__dadd_rn(value, WHOLE_DOUBLE)), last), 0);
    }

    double start_x, start_y, step_x, step_y, column;
};

/* Positions count in 1 / PIXEL and are kept in the bits of subnormal doubles: the pixel in the high word, and the
 * fraction in the low one. So one addition moves both. */
class interior_walk {
  public:
    /* Whether this walk can take the row's samples from `first` to `last`. */
    __device__ static bool serves(const cvp_mat &image, const cvp_window &row, float first, float last) {
        return stays_within(row.x, row.cosine, first, last, int32_t(image.cols)) &
               stays_within(row.y, -row.sine, first, last, int32_t(image.rows));
    }

    __device__ interior_walk(const cvp_window &row, int32_t first)
        : step_x(row.cosine * FIXED), step_y(-row.sine * FIXED), x(fma(double(first), step_x, row.x * FIXED)),
          y(fma(double(first), step_y, row.y * FIXED)) {}

    __device__ tap next_tap(const cvp_patch_job &job) {
        const uint32_t index = quad_index(__double2hiint(x), __double2hiint(y), uint32_t(job.image.rows));
        const tap read = {job.quads[index], float(uint32_t(__double2loint(x))), float(uint32_t(__double2loint(y)))};
        x += step_x;
        y += step_y;
        return read;
    }

    /* The weights are whole numbers, so a product that stays subnormal is exact, as it is at the contract's scale. The
     * last product is subnormal again, which rounds it to a whole number. */
    __device__ static float sample_of(tap read) {
        const auto term = [&](uint32_t byte, float across, float down) {
            return __fmul_rn(__fmul_rn(__uint_as_float(__byte_perm(read.quad, 0, 0x4440 + byte)), across), down);
        };
        const float left = __fsub_rn(PIXEL, read.right), up = __fsub_rn(PIXEL, read.down);
        float sum = __fadd_rn(term(0, left, up), term(1, read.right, up));
        sum = __fadd_rn(sum, term(2, left, read.down));
        sum = __fadd_rn(sum, term(3, read.right, read.down));
        return __fmul_rn(sum, 1 / (PIXEL * PIXEL));
    }

  private:
    static constexpr double FIXED = 0x1p-1074 * PIXEL;

    /* From 2^-9 up, a float has no bit below 1 / PIXEL. */
    __device__ static bool fits_fixed_point(float value) {
        return (fabsf(value) >= 0x1p-9f) | (value == 0);
    }

    /* Rounding never takes a position across a whole number, so floats can tell. */
    __device__ static bool stays_within(float start, float step, float first, float last, int32_t pixels) {
        const float from = __fmaf_rn(first, step, start), to = __fmaf_rn(last, step, start);
        return fits_fixed_point(start) & fits_fixed_point(step) & (fminf(from, to) > 0) &
               (fmaxf(from, to) < float(pixels - 1));
    }

    double step_x, step_y, x, y;
};

} // namespace

#endif
