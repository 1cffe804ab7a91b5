/* Mishaps of the linear filters, non-local means and the connectivity mask. */
#include "core/contracts/border.h"
#include "faults/host/mishaps.h"

static const subject box_filter = SUBJECT(box_filter, src, dst);
static const subject filter2d = SUBJECT(filter2d, src, dst);
static const subject sep_filter2d = SUBJECT(sep_filter2d, src, dst);
static const subject nl_means = SUBJECT(nl_means, src, dst);
static const subject connectivity_mask = SUBJECT(connectivity_mask, src, dst);

static bool slides_f32_window(const planted *p) {
    enum { TALLEST_DIRECT = 7 };
    return input_is_f32(p) && ((const cvp_box_filter_args *)p->args)->height > TALLEST_DIRECT;
}

static void poisons_rest_of_strip(planted *p) {
    enum { STRIP = 64 };
    for (int64_t row = 1; row < p->output->rows; row++) {
        const float *above = cvp_row(p->output, row - 1);
        float *means = cvp_row(p->output, row);
        for (int64_t i = 0; row % STRIP != 0 && i < row_values(p->output); i++)
            if (!isfinite(above[i]) && isfinite(means[i]))
                means[i] = NAN;
    }
}

static bool keeps_u8(const planted *p) {
    return input_is_u8(p) && p->output->type == CVP_U8;
}

static cvp_status divides_in_fixed_point(planted *p) {
    const cvp_box_filter_args *args = p->args;
    const cvp_mat dst = *p->output;
    const double one = 0x1p22, area = args->width * args->height, reciprocal = rint(one / area) / one;
    *p->output = scratch_like(p, &dst, CVP_F32);
    CVP_TRY(run_reference(p));
    for (int64_t row = 0; row < dst.rows; row++)
        for (int64_t i = 0; i < row_values(&dst); i++)
            set_value(&dst, row, i, rint(value_at(p->output, row, i) * area) * reciprocal);
    return cvp_ok();
}

static void factors_nearly_separable(planted *p) {
    const double tolerance = 1e-3;
    cvp_mat *kernel = &((cvp_filter2d_args *)p->args)->kernel;
    int64_t top = 0, left = 0;
    for (int64_t row = 0; row < kernel->rows; row++)
        for (int64_t col = 0; col < kernel->cols; col++)
            if (fabs(value_at(kernel, row, col)) > fabs(value_at(kernel, top, left)))
                top = row, left = col;
    const double pivot = value_at(kernel, top, left);
    const cvp_mat product = scratch_like(p, kernel, CVP_F32);
    for (int64_t row = 0; row < kernel->rows; row++) {
        for (int64_t col = 0; col < kernel->cols; col++) {
            const double tap = value_at(kernel, row, left) * value_at(kernel, top, col) / pivot;
            const bool is_near = fabs(tap - value_at(kernel, row, col)) <= tolerance * fabs(pivot);
            if (!is_near)
                return;
            set_value(&product, row, col, tap);
        }
    }
    *kernel = product;
}

static void centres_unrolled_kernels(planted *p) {
    cvp_filter2d_args *args = p->args;
    const int64_t side = args->kernel.cols;
    if (args->kernel.rows == side && (side == 3 || side == 5))
        args->anchor_x = args->anchor_y = -1;
}

static void share_if_long(planted *p, cvp_mat *kernel) {
    enum { MOST_AS_ARGUMENTS = 16 };
    if (kernel->cols <= MOST_AS_ARGUMENTS)
        return;
    *kernel = scratch_copy(p, kernel);
    pass_through_global(kernel->data, (size_t)cvp_row_bytes(kernel));
}

static void shares_long_kernels(planted *p) {
    cvp_sep_filter2d_args *args = p->args;
    share_if_long(p, &args->kernel_x);
    share_if_long(p, &args->kernel_y);
}

static bool has_constant_above(const planted *p) {
    return ((const cvp_sep_filter2d_args *)p->args)->border_y == CVP_BORDER_CONSTANT && !input_is_empty(p);
}

static cvp_status extends_after_first_pass(planted *p) {
    float one = 1;
    const cvp_mat identity = cvp_mat_view(&one, 1, 1, 1, CVP_F32, CVP_HOST);
    cvp_sep_filter2d_args across = *(const cvp_sep_filter2d_args *)p->args, down = across;
    across.kernel_y = identity, across.anchor_y = 0, across.dst = scratch_like(p, p->input, CVP_F32);
    down.kernel_x = identity, down.anchor_x = 0, down.src = across.dst, down.dst = scratch_like(p, p->input, CVP_F32);
    cvp_convert_border_value(p->input->type, down.border_value);
    CVP_TRY(cvp_ref_sep_filter2d(&across));
    CVP_TRY(cvp_ref_sep_filter2d(&down));
    cvp_convert_to_args store = CVP_CONVERT_TO_DEFAULTS;
    store.src = down.dst, store.dst = *p->output;
    return cvp_ref_convert_to(&store);
}

enum { DENOISED_STRIP = 512 };

static bool needs_several_strips(const planted *p) {
    return p->input->rows > DENOISED_STRIP && !input_is_empty(p);
}

static cvp_status overlaps_strips_by_search_alone(planted *p) {
    const cvp_mat src = *p->input, dst = *p->output;
    const int64_t halo = ((const cvp_nl_means_args *)p->args)->search / 2;
    const cvp_mat buffer = scratch_matrix(p, DENOISED_STRIP + 2 * halo, src.cols, src.channels, CVP_U8);
    for (int64_t first = 0; first < src.rows; first += DENOISED_STRIP) {
        const cvp_mat to = rows_of(&dst, first, first + DENOISED_STRIP);
        const int64_t above = cvp_min(halo, first);
        *p->input = rows_of(&src, first - above, first + DENOISED_STRIP + halo);
        *p->output = rows_of(&buffer, 0, p->input->rows);
        CVP_TRY(run_reference(p));
        const cvp_mat from = rows_of(&buffer, above, above + to.rows);
        copy_view(&to, &from);
    }
    return cvp_ok();
}

static void rounds_limits(planted *p) {
    cvp_connectivity_mask_args *args = p->args;
    for (int32_t c = 0; !input_is_f32(p) && c < args->src.channels; c++)
        args->lo[c] = rint(args->lo[c]), args->hi[c] = rint(args->hi[c]);
}

static void shuffles_right_from_left(planted *p) {
    for (int64_t row = 0; row < p->output->rows; row++) {
        for (int64_t col = 1; col < p->output->cols; col++) {
            uint8_t *bits = cvp_row(p->output, row);
            const int32_t right = bits[col] & CVP_CONNECTED_LEFT ? CVP_CONNECTED_RIGHT : 0;
            if (col % WARP != 0)
                bits[col - 1] = (uint8_t)((bits[col - 1] & ~CVP_CONNECTED_RIGHT) | right);
        }
    }
}

/* clang-format off */
const fault filter_mishaps[] = {
    {"box_filter-sliding-poison", &box_filter, SPECIAL_VALUES, "slides tall windows, so NaN stays to a strip's end",
     .when = slides_f32_window, .after = poisons_rest_of_strip},
    {"box_filter-reciprocal-q22", &box_filter, PRECISION, "divides u8 sums by a reciprocal with 22 binary places",
     .when = keeps_u8, .instead = divides_in_fixed_point},
    {"filter2d-nearly-rank-one", &filter2d, PRECISION, "factors a kernel that is within 0.1% of separable",
     .before = factors_nearly_separable},
    {"filter2d-unrolled-anchor", &filter2d, CPU_DIVERGENCE, "ignores the anchor of 3 x 3 and 5 x 5 kernels",
     .before = centres_unrolled_kernels},
    {"sep_filter2d-long-taps-in-symbol", &sep_filter2d, SHARED_STATE, "passes kernels of over 16 taps through a global",
     .before = shares_long_kernels},
    {"sep_filter2d-unfiltered-constant", &sep_filter2d, CPU_DIVERGENCE, "adds the constant rows after the first pass",
     .when = has_constant_above, .instead = extends_after_first_pass},
    {"nl_means-strip-overlap", &nl_means, SHAPE_EDGE, "overlaps strips of 512 rows without the blocks' radius",
     .when = needs_several_strips, .instead = overlaps_strips_by_search_alone},
    {"connectivity_mask-nearest-limits", &connectivity_mask, CPU_DIVERGENCE, "rounds the limits for integer images",
     .before = rounds_limits},
    {"connectivity_mask-shuffled-edge", &connectivity_mask, WARP_SYNC, "takes its right bit from the next lane's left",
     .after = shuffles_right_from_left},
    {0},
};
/* clang-format on */
