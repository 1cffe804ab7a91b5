/* Flaws of conversion and arithmetic. Like all in this folder, they were written without sight of the cases. */
#include "faults/host/pixels.h"

static const subject convert_fp16 = SUBJECT(convert_fp16, src, dst);
static const subject power = SUBJECT(pow, src, dst);

/* The early exit for a shift of 24 places comes before the rounding. */
static double zero_below_least_f16(double value) {
    return fabs(value) < 0x1p-24 ? copysign(0, value) : value;
}

static bool takes_f32_root(const planted *p) {
    const double exponent = ((const cvp_pow_args *)p->args)->power;
    return input_is_f32(p) && exponent > 0 && exponent < 1 && exponent != 0.5;
}

/* A logarithm that is read from the exponent's bits gives -127 for 0. */
static double zero_as_least_exponent(double value) {
    return value == 0 ? 0x1p-127 : value;
}

/* clang-format off */
const fault element_flaws[] = {
    {"convert_fp16-no-rounding-up-to-least", &convert_fp16, PRECISION, "never rounds up to the least subnormal",
     .when = input_is_f32, .input_map = zero_below_least_f16},
    {"pow-root-of-zero-not-zero", &power, SPECIAL_VALUES, "takes the logarithm of an f32 zero for -127 in a root",
     .when = takes_f32_root, .input_map = zero_as_least_exponent},
    {0},
};
/* clang-format on */
