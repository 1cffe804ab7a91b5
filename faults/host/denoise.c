/* Faults of nl_means. */
#include "cvparity/denoise.h"

#include <math.h>

#include "faults/host/sets.h"

static const subject nl_means = SUBJECT(nl_means, src, dst);

static void rounds_rate(planted *p) {
    cvp_nl_means_args *args = p->args;
    args->h *= 1 + 0x1p-9;
}

static void sums_channels(planted *p) {
    cvp_nl_means_args *args = p->args;
    args->h /= sqrt(args->src.channels);
}

static void caps_block(planted *p) {
    cvp_nl_means_args *args = p->args;
    args->block = (int32_t)cvp_min(args->block, CVP_NL_MEANS_MAX_BLOCK - 2);
}

static bool has_vanishing_h(const planted *p) {
    const cvp_nl_means_args *args = p->args;
    return args->h < 0x1p-75;
}

static double as_black(double value) {
    (void)value;
    return 0;
}

/* clang-format off */
const fault denoise_faults[] = {
    {"nl_means-half-rate", &nl_means, PRECISION, "keeps 1 / h^2 to 8 bits", .before = rounds_rate},
    {"nl_means-per-pixel", &nl_means, CPU_DIVERGENCE, "takes the mean difference per pixel, and not per sample",
     .before = sums_channels},
    {"nl_means-halo", &nl_means, SIZE_LIMIT, "has a halo one pixel short of the largest block", .before = caps_block},
    {"nl_means-tiny-h", &nl_means, SPECIAL_VALUES, "divides 0 by 0 where h^2 underflows",
     .when = has_vanishing_h, .output_map = as_black},
    {"nl_means-tall", &nl_means, SIZE_LIMIT, "stops after 65,535 rows", .unwritten = rows_past_grid},
    {0},
};
/* clang-format on */
