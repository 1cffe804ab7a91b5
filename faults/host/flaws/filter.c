/* Flaws of the linear filters and connectivity. */
#include "faults/host/pixels.h"

static const subject filter2d = SUBJECT(filter2d, src, dst);
static const subject sep_filter2d = SUBJECT(sep_filter2d, src, dst);
static const subject connectivity_mask = SUBJECT(connectivity_mask, src, dst);

enum { LARGE_SIDE = 9 };

static bool keeps_u8(const planted *p) {
    return input_is_u8(p) && p->output->type == CVP_U8 && !cvp_is_empty(p->output);
}

static bool has_large_kernel(const planted *p) {
    const cvp_mat *kernel = &((const cvp_filter2d_args *)p->args)->kernel;
    return kernel->rows >= LARGE_SIDE && kernel->cols >= LARGE_SIDE;
}

static void prunes_faint_taps(planted *p) {
    cvp_mat *kernel = &((cvp_filter2d_args *)p->args)->kernel;
    *kernel = scratch_copy(p, kernel);
    float *taps = kernel->data, strongest = 0;
    for (int64_t i = 0; i < kernel->rows * kernel->cols; i++)
        strongest = fmaxf(strongest, fabsf(taps[i]));
    for (int64_t i = 0; i < kernel->rows * kernel->cols; i++)
        if (fabsf(taps[i]) < strongest / 1024)
            taps[i] = 0;
}

static bool smooths(const cvp_mat *kernel) {
    double sum = 0;
    for (int64_t i = 0; i < kernel->cols; i++) {
        if (value_at(kernel, 0, i) < 0)
            return false;
        sum += value_at(kernel, 0, i);
    }
    return fabs(sum - 1) < 1e-5;
}

static bool blurs_u8(const planted *p) {
    const cvp_sep_filter2d_args *args = p->args;
    return keeps_u8(p) && smooths(&args->kernel_x) && smooths(&args->kernel_y);
}

static double in_256ths(double tap) {
    return rint(256 * tap) / 256;
}

static void rounds_each_tap(planted *p) {
    cvp_sep_filter2d_args *args = p->args;
    map_copy(p, &args->kernel_x, in_256ths);
    map_copy(p, &args->kernel_y, in_256ths);
}

/* Equal limits allow one packed absolute difference. */
static void judges_symmetry_by_first_channel(planted *p) {
    cvp_connectivity_mask_args *args = p->args;
    if (input_is_u8(p) && args->lo[0] == args->hi[0])
        memcpy(args->lo, args->hi, sizeof args->lo);
}

/* clang-format off */
const fault filter_flaws[] = {
    {"filter2d-faint-taps-pruned", &filter2d, PRECISION, "drops a large kernel's taps below a 1,024th of its strongest",
     .when = has_large_kernel, .before = prunes_faint_taps},
    {"sep_filter2d-blur-taps-in-256ths", &sep_filter2d, PRECISION, "rounds each tap of a u8 blur to 256ths",
     .when = blurs_u8, .before = rounds_each_tap},
    {"connectivity_mask-symmetric-by-first-channel", &connectivity_mask, SPECIAL_VALUES,
     "takes all u8 limits for symmetric if the first channel's are", .before = judges_symmetry_by_first_channel},
    {0},
};
/* clang-format on */
