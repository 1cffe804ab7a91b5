/* Slips of the kind that fast paths make, in reductions and histograms. */
#include "faults/host/reported.h"

static const subject of_sum = MASKED_SUBJECT(sum, src, sum);
static const subject of_abs_sum = MASKED_SUBJECT(abs_sum, src, sum);
static const subject of_sqr_sum = MASKED_SUBJECT(sqr_sum, src, sum);
static const subject of_min_max = MASKED_SUBJECT(min_max, src, values);
static const subject of_min_max_loc = MASKED_SUBJECT(min_max_loc, src, values);
static const subject of_count_non_zero = SUBJECT(count_non_zero, src, count);
static const subject of_integral = SUBJECT(integral, src, dst);
static const subject of_hist_even = SUBJECT(hist_even, src, histogram);

static bool when_compensates_infinity_to_nan(const planted *p) {
    const cvp_sum_args *a = p->args;
    return a->src.type == CVP_F64 && a->src.rows * a->src.cols > 4096;
}

static void compensates_infinity_to_nan(planted *p) {
    const cvp_sum_args *a = p->args;
    for (int64_t row = 0; row < a->sum.rows; row++)
        for (int64_t i = 0; i < row_values(&a->sum); i++)
            if (isinf(value_at(&a->sum, row, i)))
                set_value(&a->sum, row, i, (double)NAN);
}

static bool when_keeps_lowest_s32_under_mask(const planted *p) {
    return input_is_s32(p) && has_mask(p);
}

static void keeps_lowest_s32_under_mask(planted *p) {
    const cvp_abs_sum_args *a = p->args;
    const int32_t channels = a->src.channels;
    for (int64_t row = 0; row < a->src.rows; row++)
        for (int64_t i = 0; i < row_values(&a->src); i++)
            if (value_at(&a->src, row, i) == INT32_MIN && value_at(&a->mask, row, i / channels) != 0)
                set_value(&a->sum, 0, i % channels, value_at(&a->sum, 0, i % channels) - 0x1p32);
}

static bool when_squares_s8_tail_unsigned(const planted *p) {
    const cvp_sqr_sum_args *a = p->args;
    return a->src.type == CVP_S8 && !has_mask(p) && row_values(&a->src) > 256 && is_aligned(&a->src, VECTOR_BYTES);
}

static void squares_s8_tail_unsigned(planted *p) {
    cvp_sqr_sum_args *a = p->args;
    const cvp_mat wide = scratch_view(p, a->src.rows, a->src.cols, a->src.channels, CVP_S16);
    for (int64_t row = 0; row < wide.rows; row++)
        for (int64_t i = 0; i < row_values(&wide); i++) {
            const double value = value_at(&a->src, row, i);
            const bool is_misread = value < 0 && i >= body_values(&wide, VECTOR_BYTES);
            set_value(&wide, row, i, is_misread ? value + 256 : value);
        }
    a->src = wide;
}

static bool when_seeds_masked_f64_with_f32_limits(const planted *p) {
    const cvp_min_max_args *a = p->args;
    return a->src.type == CVP_F64 && has_mask(p);
}

static void seeds_masked_f64_with_f32_limits(planted *p) {
    const cvp_min_max_args *a = p->args;
    set_value(&a->values, 0, 0, fmin(value_at(&a->values, 0, 0), (double)FLT_MAX));
    set_value(&a->values, 0, 1, fmax(value_at(&a->values, 0, 1), -(double)FLT_MAX));
}

static bool when_orders_zeros_by_bits(const planted *p) {
    return input_is_f32(p) && !has_mask(p);
}

static void orders_zeros_by_bits(planted *p) {
    const cvp_min_max_loc_args *a = p->args;
    if (value_at(&a->values, 0, 0) != 0)
        return;
    for (int64_t row = 0; row < a->src.rows; row++)
        for (int64_t i = 0; i < row_values(&a->src); i++)
            if (value_at(&a->src, row, i) == 0 && signbit(value_at(&a->src, row, i))) {
                set_value(&a->locations, 0, 0, (double)i);
                set_value(&a->locations, 0, 1, (double)row);
                return;
            }
}

static bool when_packs_masked_column_in_16_bits(const planted *p) {
    const cvp_min_max_loc_args *a = p->args;
    return has_mask(p) && a->src.rows > 1;
}

static void packs_masked_column_in_16_bits(planted *p) {
    const cvp_min_max_loc_args *a = p->args;
    for (int32_t row = 0; row < 2; row++)
        set_value(&a->locations, row, 0, low_16_bits(value_at(&a->locations, row, 0)));
}

static bool when_borrows_from_next_lane(const planted *p) {
    const cvp_count_non_zero_args *a = p->args;
    return cvp_type_size(a->src.type) == 2 && is_aligned(&a->src, VECTOR_BYTES);
}

static void borrows_from_next_lane(planted *p) {
    cvp_count_non_zero_args *a = p->args;
    a->src = scratch_copy(p, &a->src);
    for (int64_t row = 0; row < a->src.rows; row++)
        for (int64_t i = 0; i < row_values(&a->src); i++)
            if (i % 2 == 1 && i < body_values(&a->src, 8) && value_at(&a->src, row, i) == 1 &&
                value_at(&a->src, row, i - 1) == 0)
                set_value(&a->src, row, i, 0);
}

static bool when_clears_column_with_one_block(const planted *p) {
    const cvp_integral_args *a = p->args;
    return !is_dense(&a->dst);
}

static cvp_status clears_column_with_one_block(planted *p) {
    const cvp_integral_args *a = p->args;
    const cvp_mat below = rows_of(&a->dst, 1024, a->dst.rows), column = first_column(&below),
                  held = scratch_copy(p, &column);
    CVP_TRY(run_reference(p));
    copy_view(&column, &held);
    return cvp_ok();
}

static bool when_truncates_towards_first_bin(const planted *p) {
    const cvp_hist_even_args *a = p->args;
    return a->src.type == CVP_S16 && a->lower < 0;
}

static void truncates_towards_first_bin(planted *p) {
    const cvp_hist_even_args *a = p->args;
    for (int64_t row = 0; row < a->src.rows; row++)
        for (int64_t i = 0; i < row_values(&a->src); i++) {
            const double below = a->lower - value_at(&a->src, row, i);
            if (below > 0 && below * (double)a->histogram.cols < a->upper - a->lower)
                set_value(&a->histogram, 0, 0, value_at(&a->histogram, 0, 0) + 1);
        }
}

static bool when_takes_256_bins_as_identity(const planted *p) {
    const cvp_hist_even_args *a = p->args;
    return input_is_u8(p) && a->histogram.cols == 256 && a->upper - a->lower == 256;
}

static void takes_256_bins_as_identity(planted *p) {
    cvp_hist_even_args *a = p->args;
    a->lower = 0;
    a->upper = 256;
}

const fault reduce_slips[] = {
    /* https://github.com/llvm/llvm-project/pull/175373 */
    {"sum-compensates-infinity-to-nan", &of_sum, SPECIAL_VALUES,
     "long f64 sums are compensated, which makes NaN of one infinity", .when = when_compensates_infinity_to_nan,
     .after = compensates_infinity_to_nan},
    /* https://github.com/opencv/opencv_contrib/issues/4212 */
    {"abs_sum-keeps-lowest-s32-under-mask", &of_abs_sum, SPECIAL_VALUES,
     "the masked kernel takes magnitudes in 32 bits, where the lowest s32 stays negative",
     .when = when_keeps_lowest_s32_under_mask, .after = keeps_lowest_s32_under_mask},
    {"sqr_sum-squares-s8-tail-unsigned", &of_sqr_sum, SHAPE_EDGE,
     "the bytes after the vectors of a long aligned s8 row are squared as unsigned",
     .when = when_squares_s8_tail_unsigned, .before = squares_s8_tail_unsigned},
    /* https://github.com/NVIDIA/cccl/issues/1388 */
    {"min_max-seeds-masked-f64-with-f32-limits", &of_min_max, SPECIAL_VALUES,
     "the masked f64 kernel starts from the limits of f32", .when = when_seeds_masked_f64_with_f32_limits,
     .after = seeds_masked_f64_with_f32_limits},
    /* https://github.com/pytorch/pytorch/issues/10370 */
    {"min_max_loc-orders-zeros-by-bits", &of_min_max_loc, SPECIAL_VALUES,
     "f32 is compared as ordered bits, so a later -0 beats a minimum of 0", .when = when_orders_zeros_by_bits,
     .after = orders_zeros_by_bits},
    /* https://github.com/pytorch/pytorch/issues/36482 */
    {"min_max_loc-packs-masked-column-in-16-bits", &of_min_max_loc, SIZE_LIMIT,
     "the masked kernel of several rows keeps a column in 16 bits", .when = when_packs_masked_column_in_16_bits,
     .after = packs_masked_column_in_16_bits},
    /* https://github.com/opencv/opencv/issues/13706 */
    {"count_non_zero-borrows-from-next-lane", &of_count_non_zero, PRECISION,
     "the test for zero lanes in a word of 16-bit values takes a 1 after a 0 for zero",
     .when = when_borrows_from_next_lane, .before = borrows_from_next_lane},
    {"integral-clears-column-with-one-block", &of_integral, SIZE_LIMIT,
     "one block of 1,024 threads clears the first column of a pitched result",
     .when = when_clears_column_with_one_block, .instead = clears_column_with_one_block},
    {"hist_even-truncates-towards-first-bin", &of_hist_even, PRECISION,
     "signed values less than a bin below a negative lower level count in bin 0",
     .when = when_truncates_towards_first_bin, .after = truncates_towards_first_bin},
    {"hist_even-takes-256-bins-as-identity", &of_hist_even, CPU_DIVERGENCE,
     "u8 with 256 bins over 256 levels is counted directly, whatever the lower level",
     .when = when_takes_256_bins_as_identity, .before = takes_256_bins_as_identity},
    {0}};
