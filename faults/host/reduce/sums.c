/* Faults of sum, abs_sum, sqr_sum and count_non_zero. */
#include <math.h>

#include "cvparity/reduce.h"
#include "faults/host/sets.h"

static const subject sum = MASKED_SUBJECT(sum, src, sum);
static const subject abs_sum = MASKED_SUBJECT(abs_sum, src, sum);
static const subject sqr_sum = MASKED_SUBJECT(sqr_sum, src, sum);
static const subject count_non_zero = SUBJECT(count_non_zero, src, count);

/* Sums again, in row order, with a step of the fault's own. */
static void accumulate(const planted *p, double (*add)(double total, double value, bool selected)) {
    const cvp_mat *src = p->input;
    for (int32_t channel = 0; channel < src->channels; channel++) {
        double total = 0;
        for (int64_t row = 0; row < src->rows; row++)
            for (int64_t col = 0; col < src->cols; col++)
                total = add(total, value_at(src, row, col * src->channels + channel),
                            !has_mask(p) || value_at(p->mask, row, col) != 0);
        set_value(p->output, 0, channel, total);
    }
}

static double add_in_f64(double total, double value, bool selected) {
    return selected ? total + value : total;
}

static void sums_in_f64(planted *p) {
    accumulate(p, add_in_f64);
}

static double add_in_f32(double total, double value, bool selected) {
    return through_f32(add_in_f64(total, value, selected));
}

static void sums_in_f32(planted *p) {
    accumulate(p, add_in_f32);
}

static double add_weighted(double total, double value, bool selected) {
    return total + value * selected;
}

static bool is_masked_f32(const planted *p) {
    return input_is_f32(p) && has_mask(p);
}

static void multiplies_by_mask(planted *p) {
    accumulate(p, add_weighted);
}

static bool is_f64_and_second_call(const planted *p) {
    return p->input->type == CVP_F64 && on_every_second_call(p);
}

static void reads_one_more_column(planted *p) {
    if (!has_mask(p) && p->input->cols % 2 == 1 && p->input->pitch >= 2 * cvp_row_bytes(p->input))
        p->input->cols++;
}

static double add_wrapped_magnitude(double total, double value, bool selected) {
    return add_in_f64(total, value == INT32_MIN ? value : fabs(value), selected);
}

static void keeps_lowest_negative(planted *p) {
    accumulate(p, add_wrapped_magnitude);
}

static cvp_mat misaligned_head(const cvp_mat *view) {
    const cvp_mat first = first_column(view);
    return rows_of(&first, 0, 1);
}

static double add_signed_square(double total, double value, bool selected) {
    return add_in_f64(total, (int32_t)(uint32_t)(value * value), selected);
}

static void squares_in_s32(planted *p) {
    accumulate(p, add_signed_square);
}

static double add_f32_square(double total, double value, bool selected) {
    return add_in_f64(total, through_f32(value * value), selected);
}

static void squares_in_f32(planted *p) {
    accumulate(p, add_f32_square);
}

static double minus_zero_as_one(double value) {
    return value == 0 && signbit(value) ? 1 : value;
}

static double low_byte(double value) {
    return fmod(value, 256);
}

static bool has_partial_warp(const planted *p) {
    return p->input->rows > 1 && p->input->cols % 32 == 17;
}

/* clang-format off */
const fault sum_faults[] = {
    {"sum-u32-total", &sum, SIZE_LIMIT, "sums u8 in 32 bits", .when = input_is_u8, .output_map = low_32_bits},
    {"sum-f64-total", &sum, PRECISION, "sums s32 in f64, which is exact only below 2^53",
     .when = input_is_s32, .after = sums_in_f64},
    {"sum-f32-total", &sum, PRECISION, "sums f32 in f32", .when = input_is_f32, .after = sums_in_f32},
    {"sum-mask-product", &sum, SPECIAL_VALUES, "multiplies by the mask, so that an unselected NaN spreads",
     .when = is_masked_f32, .after = multiplies_by_mask},
    {"sum-atomic-order", &sum, ORDER_DEPENDENCE, "adds f64 in another order on some calls, within the bound",
     .when = is_f64_and_second_call, .after = sums_in_f64},
    {"sum-over-read", &sum, SHAPE_EDGE, "reads a column too many of a narrow view of odd width",
     .before = reads_one_more_column},
    {"sum-empty", &sum, STALE_STATE, "leaves the old sum for an empty image",
     .when = input_is_empty, .instead = ignores_call},
    {"sum-empty-mask", &sum, MASK_EMPTY, "gives up on a 0 x 0 mask", .instead = ignores_call_with_empty_mask},
    {"sum-shared-total", &sum, SHARED_STATE, "gathers the total in a global", .after = shares_output_buffer},
    {"sum-clears-first", &sum, UNCHECKED_INPUT, "clears the sum before it checks the source",
     .refused = writes_before_checking},

    {"abs_sum-lowest", &abs_sum, SPECIAL_VALUES, "leaves the lowest s32 negative",
     .when = input_is_s32, .after = keeps_lowest_negative},
    {"abs_sum-head", &abs_sum, ROI_PITCH, "skips the first pixel of a misaligned view",
     .when = input_is_misaligned, .unread = misaligned_head},
    {"abs_sum-flush", &abs_sum, TOOLCHAIN, "flushes subnormal f32 to zero",
     .when = input_is_f32, .input_map = flushed_to_zero},
    {"abs_sum-tall", &abs_sum, SIZE_LIMIT, "stops after 65,535 x 16 rows", .unread = rows_past_tall_grid},

    {"sqr_sum-signed-square", &sqr_sum, SPECIAL_VALUES, "squares u16 in a signed 32-bit integer",
     .when = input_is_u16, .after = squares_in_s32},
    {"sqr_sum-f32-square", &sqr_sum, PRECISION, "rounds each square of an f32 to f32",
     .when = input_is_f32, .after = squares_in_f32},
    {"sqr_sum-signed-mask", &sqr_sum, MASK_EMPTY, "reads mask bytes as signed", .mask_map = as_signed_byte},
    {"sqr_sum-odd-row", &sqr_sum, SHAPE_EDGE, "skips the last of an odd number of rows", .unread = last_odd_row},

    {"count_non_zero-minus-zero", &count_non_zero, SPECIAL_VALUES, "counts -0", .input_map = minus_zero_as_one},
    {"count_non_zero-nan", &count_non_zero, SPECIAL_VALUES, "does not count NaN", .input_map = nan_as_zero},
    {"count_non_zero-flush", &count_non_zero, TOOLCHAIN, "does not count subnormal f32",
     .when = input_is_f32, .input_map = flushed_to_zero},
    {"count_non_zero-low-byte", &count_non_zero, SPECIAL_VALUES, "looks at the low byte of a u16",
     .when = input_is_u16, .input_map = low_byte},
    {"count_non_zero-f32-count", &count_non_zero, PRECISION, "passes the count through f32", .output_map = through_f32},
    {"count_non_zero-hang", &count_non_zero, WARP_SYNC, "hangs when 17 lanes of a warp have work",
     .when = has_partial_warp, .instead = never_returns, .hangs = true},
    {"count_non_zero-epoch", &count_non_zero, STALE_STATE, "gives no count when a one-byte call number wraps",
     .when = on_every_256th_call, .instead = ignores_call},
    {"count_non_zero-32-bit-count", &count_non_zero, SIZE_LIMIT, "counts in 32 bits",
     .output_map = low_32_bits, .needs_huge = true},
    {0},
};
/* clang-format on */
