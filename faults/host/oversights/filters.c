/* Oversights of the filters, connectivity, denoising and template matching. */
#include "faults/host/pixels.h"

static const subject filter2d = SUBJECT(filter2d, src, dst);
static const subject sep_filter2d = SUBJECT(sep_filter2d, src, dst);
static const subject connectivity_mask = SUBJECT(connectivity_mask, src, dst);
static const subject nl_means = SUBJECT(nl_means, src, dst);
static const subject match_template = SUBJECT(match_template, src, dst);

enum { LONGEST_DIRECT_SIDE = 11 };

static bool has_byte_sized_taps(const planted *p) {
    const cvp_mat *kernel = &((const cvp_filter2d_args *)p->args)->kernel;
    for (int64_t i = 0; i < kernel->rows * kernel->cols; i++) {
        const double tap = value_at(kernel, i / kernel->cols, i % kernel->cols);
        if (tap != rint(tap) || tap < INT8_MIN || tap > UINT8_MAX)
            return false;
    }
    return input_is_u8(p);
}

static double wrapped_to_s8(double tap) {
    return tap > INT8_MAX ? tap - 256 : tap;
}

static void packs_taps_as_s8(planted *p) {
    map_copy(p, &((cvp_filter2d_args *)p->args)->kernel, wrapped_to_s8);
}

static bool takes_transform(const planted *p) {
    const cvp_mat *kernel = &((const cvp_filter2d_args *)p->args)->kernel;
    return cvp_min(kernel->rows, kernel->cols) > LONGEST_DIRECT_SIDE;
}

static void pads_with_zeros(planted *p) {
    cvp_filter2d_args *args = p->args;
    memset(args->border_value, 0, sizeof args->border_value);
}

static void fold_if_ends_agree(planted *p, cvp_mat *kernel) {
    *kernel = scratch_copy(p, kernel);
    float *taps = kernel->data;
    const int64_t last = kernel->cols - 1;
    for (int64_t i = 1; taps[0] == taps[last] && i < last - i; i++)
        taps[last - i] = taps[i];
}

static void infers_symmetry_from_ends(planted *p) {
    cvp_sep_filter2d_args *args = p->args;
    fold_if_ends_agree(p, &args->kernel_x);
    fold_if_ends_agree(p, &args->kernel_y);
}

static bool compares_byte_lanes(const planted *p) {
    return input_is_u8(p) && p->input->channels == 4;
}

static void saturates_limits_to_bytes(planted *p) {
    cvp_connectivity_mask_args *args = p->args;
    for (int32_t c = 0; c < args->src.channels; c++)
        args->lo[c] = fmax(args->lo[c], 0), args->hi[c] = fmax(args->hi[c], 0);
}

/* It is at least 1, since it divides. */
static void squares_strength_to_whole(planted *p) {
    cvp_nl_means_args *args = p->args;
    if (args->h < UINT16_MAX)
        args->h = sqrt(fmax(floor(args->h * args->h), 1));
}

static bool scores_by(const planted *p, cvp_template_method method) {
    return ((const cvp_match_template_args *)p->args)->method == method && !cvp_is_empty(p->output);
}

static bool normalises_float_products(const planted *p) {
    return input_is_f32(p) && scores_by(p, CVP_TEMPLATE_CCORR_NORMED);
}

static cvp_status guards_root(planted *p) {
    cvp_match_template_args plain = *(const cvp_match_template_args *)p->args;
    plain.method = CVP_TEMPLATE_CCORR, plain.dst = scratch_like(p, p->output, CVP_F32);
    CVP_TRY(cvp_ref_match_template(&plain));
    CVP_TRY(run_reference(p));
    for (int64_t y = 0; y < plain.dst.rows; y++)
        for (int64_t x = 0; x < plain.dst.cols; x++) {
            const double score = value_at(p->output, y, x), root = value_at(&plain.dst, y, x) / score;
            if (isfinite(root))
                set_value(p->output, y, x, score * root / (root + 0x1p-23));
        }
    return cvp_ok();
}

/* clang-format off */
const fault filter_oversights[] = {
    {"filter2d-whole-taps-packed-as-s8", &filter2d, SPECIAL_VALUES, "packs whole taps up to 255 into signed bytes",
     .when = has_byte_sized_taps, .before = packs_taps_as_s8},
    {"filter2d-large-kernel-pads-with-zeros", &filter2d, CPU_DIVERGENCE,
     "ignores the border's value for kernels of over 11 a side", .when = takes_transform, .before = pads_with_zeros},
    {"sep_filter2d-equal-ends-mean-symmetric", &sep_filter2d, SPECIAL_VALUES,
     "folds a kernel whose first and last taps agree", .before = infers_symmetry_from_ends},
    {"connectivity_mask-packed-limits-end-at-zero", &connectivity_mask, SPECIAL_VALUES,
     "raises negative limits to 0 for four-channel bytes",
     .when = compares_byte_lanes, .before = saturates_limits_to_bytes},
    {"nl_means-strength-squared-to-whole", &nl_means, PRECISION, "keeps the square of h as an integer",
     .before = squares_strength_to_whole},
    {"match_template-epsilon-dims-faint-scores", &match_template, PRECISION,
     "adds f32's epsilon to the root whatever the image's scale",
     .when = normalises_float_products, .instead = guards_root},
    {0},
};
/* clang-format on */
