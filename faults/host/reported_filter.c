/* Faults of linear filters, denoising and connectivity, modelled on public reports. */
#include "faults/host/reported.h"

enum { MOST_NARROW_SIDE = 17, MOST_TAPS_BY_VALUE = 49, MOST_HALO = 32 };

static const subject box = SUBJECT(box_filter, src, dst), filter = SUBJECT(filter2d, src, dst),
                     separable = SUBJECT(sep_filter2d, src, dst), nl_means = SUBJECT(nl_means, src, dst),
                     connectivity = SUBJECT(connectivity_mask, src, dst);

static bool has_narrow_sums(const planted *p) {
    const cvp_box_filter_args *args = p->args;
    return args->dst.type == CVP_U8 && args->width <= MOST_NARROW_SIDE && args->height <= MOST_NARROW_SIDE;
}

static cvp_status sums_in_16_bits(planted *p) {
    cvp_box_filter_args wide = *(cvp_box_filter_args *)p->args;
    const double area = wide.width * wide.height;
    wide.dst = f32_like(p, p->output);
    CVP_TRY(cvp_ref_box_filter(&wide));
    for (int64_t row = 0; row < wide.dst.rows; row++)
        for (int64_t i = 0; i < row_values(&wide.dst); i++)
            set_value(p->output, row, i, low_16_bits(rint(value_at(&wide.dst, row, i) * area)) / area);
    return cvp_ok();
}

static bool widens_with_constant(const planted *p) {
    const cvp_box_filter_args *args = p->args;
    return args->border == CVP_BORDER_CONSTANT && args->src.type != args->dst.type;
}

static void widens_before_extending(planted *p) {
    const cvp_mat wide = f32_like(p, p->input);
    convert_view(&wide, p->input);
    *p->input = wide;
}

static bool reflects_columns_twice(const planted *p) {
    const cvp_filter2d_args *args = p->args;
    return args->border == CVP_BORDER_REFLECT && !input_is_empty(p) && args->kernel.cols > args->src.cols + 1;
}

static int64_t reflected_once(int64_t col, int64_t cols) {
    if (col < 0)
        return cvp_min(-col - 1, cols - 1);
    return col < cols ? col : cvp_max(2 * cols - col - 1, 0);
}

static cvp_status reflects_columns_once(planted *p) {
    cvp_filter2d_args padded = *(cvp_filter2d_args *)p->args;
    const cvp_mat *src = p->input;
    const int64_t margin = padded.kernel.cols, cols = src->cols + 2 * margin;
    padded.src = scratch_view(p, src->rows, cols, src->channels, src->type);
    padded.dst = scratch_view(p, src->rows, cols, src->channels, p->output->type);
    for (int64_t col = 0; col < cols; col++) {
        const int64_t taken = reflected_once(col - margin, src->cols);
        const cvp_mat to = columns_of(&padded.src, col, col + 1), from = columns_of(src, taken, taken + 1);
        copy_view(&to, &from);
    }
    CVP_TRY(cvp_ref_filter2d(&padded));
    const cvp_mat inner = columns_of(&padded.dst, margin, margin + src->cols);
    copy_view(p->output, &inner);
    return cvp_ok();
}

static void copies_large_kernel_flat(planted *p) {
    cvp_filter2d_args *args = p->args;
    if (args->kernel.rows * args->kernel.cols > MOST_TAPS_BY_VALUE)
        args->kernel.pitch = cvp_row_bytes(&args->kernel);
}

static bool has_constant_colour(const planted *p) {
    const cvp_filter2d_args *args = p->args;
    return args->border == CVP_BORDER_CONSTANT && args->src.channels > 1;
}

static bool has_small_symmetric_column(const planted *p) {
    const cvp_mat *taps = &((const cvp_sep_filter2d_args *)p->args)->kernel_y;
    return taps->cols == 3 && value_at(taps, 0, 0) == value_at(taps, 0, 2);
}

static void centres_column_anchor(planted *p) {
    cvp_sep_filter2d_args *args = p->args;
    args->anchor_y = -1;
}

static bool has_constant_rows_only(const planted *p) {
    const cvp_sep_filter2d_args *args = p->args;
    return args->border_y == CVP_BORDER_CONSTANT && args->border_x != CVP_BORDER_CONSTANT;
}

static cvp_status extends_between_passes(planted *p) {
    const cvp_sep_filter2d_args *args = p->args;
    const cvp_mat identity = scratch_view(p, 1, 1, 1, CVP_F32);
    set_value(&identity, 0, 0, 1);
    cvp_sep_filter2d_args across = *args, down = *args;
    across.kernel_y = down.kernel_x = identity;
    across.anchor_y = down.anchor_x = 0;
    across.dst = down.src = f32_like(p, &args->dst);
    down.dst = f32_like(p, &args->dst);
    CVP_TRY(cvp_ref_sep_filter2d(&across));
    CVP_TRY(cvp_ref_sep_filter2d(&down));
    convert_view(&args->dst, &down.dst);
    return cvp_ok();
}

static void fits_search_to_halo(planted *p) {
    cvp_nl_means_args *args = p->args;
    const int32_t reach = MOST_HALO - args->block / 2;
    if (args->search / 2 > reach)
        args->search = 2 * reach + 1;
}

static bool input_is_whole(const planted *p) {
    return !holds_floats(p->input);
}

static void map_limits(planted *p, double (*map)(double value)) {
    cvp_connectivity_mask_args *args = p->args;
    for (int32_t channel = 0; channel < args->src.channels; channel++) {
        args->lo[channel] = map(args->lo[channel]);
        args->hi[channel] = map(args->hi[channel]);
    }
}

static void truncates_limits(planted *p) {
    map_limits(p, trunc);
}

static void narrows_limits(planted *p) {
    map_limits(p, through_f32);
}

const fault reported_filter_faults[] = {
    {"box_filter-sums-17-by-17-in-16-bits", &box, PRECISION, "u8 windows of up to 17 a side have 16-bit sums",
     .when = has_narrow_sums, .instead = sums_in_16_bits},
    {"box_filter-converts-constant-to-dst-type", &box, CPU_DIVERGENCE,
     "from integers to f32, the border's value is neither rounded nor saturated", .when = widens_with_constant,
     .before = widens_before_extending},
    /* https://github.com/nothings/stb/pull/1106 */
    {"filter2d-reflects-columns-once", &filter, SHAPE_EDGE, "reflect clamps beyond one width from the image",
     .when = reflects_columns_twice, .instead = reflects_columns_once},
    /* https://github.com/opencv/opencv_contrib/pull/3167 */
    {"filter2d-copies-large-kernel-flat", &filter, ROI_PITCH, "a kernel of over 49 taps is read without its pitch",
     .before = copies_large_kernel_flat},
    /* https://github.com/opencv/opencv/pull/3768 */
    {"filter2d-shares-border-colour", &filter, SHARED_STATE, "a constant of several channels travels through a global",
     .when = has_constant_colour, .shared = FIELD(filter2d, border_value)},
    /* https://github.com/opencv/opencv/pull/3435 */
    {"sep_filter2d-centres-symmetric-column", &separable, SHAPE_EDGE,
     "a symmetric column kernel of three taps ignores its anchor", .when = has_small_symmetric_column,
     .before = centres_column_anchor},
    {"sep_filter2d-extends-rows-between-passes", &separable, CPU_DIVERGENCE,
     "a constant above and below alone misses the first pass", .when = has_constant_rows_only,
     .instead = extends_between_passes},
    /* https://github.com/opencv/opencv_contrib/issues/2617 */
    {"nl_means-cuts-search-to-halo", &nl_means, SIZE_LIMIT, "search and block together reach at most 32 pixels",
     .before = fits_search_to_halo},
    {"connectivity_mask-truncates-negative-limits", &connectivity, PRECISION,
     "limits for integers are cut towards 0, which is wrong for a negative fraction", .when = input_is_whole,
     .before = truncates_limits},
    {"connectivity_mask-narrows-limits-for-s32", &connectivity, PRECISION, "limits for s32 pass through f32",
     .when = input_is_s32, .before = narrows_limits},
    {0}};
