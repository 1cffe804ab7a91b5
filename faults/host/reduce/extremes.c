/* Faults of min_max and min_max_loc. */
#include <float.h>
#include <math.h>

#include "core/base/types.h"
#include "cvparity/reduce.h"
#include "faults/host/sets.h"

static const subject min_max = MASKED_SUBJECT(min_max, src, values);
static const subject min_max_loc = MASKED_SUBJECT(min_max_loc, src, locations);

enum { LEAST, GREATEST };

static void starts_at_largest_finite(planted *p) {
    double *values = p->output->data;
    values[LEAST] = fmin(values[LEAST], (double)FLT_MAX);
}

static void starts_at_least_positive(planted *p) {
    double *values = p->output->data;
    if (values[GREATEST] < 0)
        values[GREATEST] = (double)FLT_MIN;
}

static void starts_at_first_value(planted *p) {
    if (!input_is_empty(p) && !has_mask(p) && isnan(value_at(p->input, 0, 0)))
        set_value(p->output, 0, LEAST, (double)NAN);
}

static double extreme_value(const planted *p, int32_t which) {
    return value_at(&((const cvp_min_max_loc_args *)p->args)->values, 0, which);
}

static bool holds_greatest(const planted *p, int64_t row, int64_t col) {
    return value_at(p->input, row, col) == extreme_value(p, GREATEST) &&
           (!has_mask(p) || value_at(p->mask, row, col) != 0);
}

static void locate_greatest(const planted *p, int64_t row, int64_t col) {
    int64_t *location = cvp_row(p->output, GREATEST);
    location[0] = col;
    location[1] = row;
}

static void takes_last_greatest(planted *p) {
    for (int64_t row = 0; row < p->input->rows; row++)
        for (int64_t col = 0; col < p->input->cols; col++)
            if (holds_greatest(p, row, col))
                locate_greatest(p, row, col);
}

static void searches_by_columns(planted *p) {
    for (int64_t col = p->input->cols - 1; col >= 0; col--)
        for (int64_t row = p->input->rows - 1; row >= 0; row--)
            if (holds_greatest(p, row, col))
                locate_greatest(p, row, col);
}

static void needs_to_beat_lowest(planted *p) {
    if (!input_is_empty(p) && p->input->type != CVP_U8 && p->input->type != CVP_U16 &&
        extreme_value(p, GREATEST) == cvp_traits_of(p->input->type)->lowest)
        locate_greatest(p, -1, -1);
}

static void swaps_axes_of_one_row(planted *p) {
    if (p->input->rows == 1)
        locate_greatest(p, (int64_t)value_at(p->output, GREATEST, 0), (int64_t)value_at(p->output, GREATEST, 1));
}

static double none_as_origin(double location) {
    return fmax(location, 0);
}

/* clang-format off */
const fault extreme_faults[] = {
    {"min_max-all-infinite", &min_max, SPECIAL_VALUES, "starts the minimum at the largest finite f32",
     .when = input_is_f32, .after = starts_at_largest_finite},
    {"min_max-all-negative", &min_max, SPECIAL_VALUES, "starts the maximum at the least positive f32",
     .when = input_is_f32, .after = starts_at_least_positive},
    {"min_max-first-nan", &min_max, SPECIAL_VALUES, "never gets past a NaN in the first pixel",
     .after = starts_at_first_value},
    {"min_max-s32-in-f32", &min_max, PRECISION, "compares s32 as f32", .when = input_is_s32, .output_map = through_f32},
    {"min_max-zero-mask", &min_max, MASK_EMPTY, "takes a mask of zeros for no mask", .before = drops_all_zero_mask},
    {"min_max-odd-pitch", &min_max, ROI_PITCH, "rounds the pitch down to words", .before = rounds_pitch_down},
    {"min_max-sentinel", &min_max, ALIASING, "leaves a sentinel in the last pixel of its input",
     .when = has_mask, .after = changes_input},
    {"min_max-mask-size", &min_max, UNCHECKED_INPUT, "accepts a mask with too many rows",
     .refused = accepts_taller_mask},

    {"min_max_loc-last-tie", &min_max_loc, ORDER_DEPENDENCE, "locates the last of equal maxima",
     .after = takes_last_greatest},
    {"min_max_loc-by-columns", &min_max_loc, ORDER_DEPENDENCE, "locates the first maximum in column order",
     .after = searches_by_columns},
    {"min_max_loc-all-lowest", &min_max_loc, SPECIAL_VALUES, "finds no maximum if all is a signed type's lowest",
     .after = needs_to_beat_lowest},
    {"min_max_loc-one-row", &min_max_loc, SHAPE_EDGE, "swaps x and y in a single row", .after = swaps_axes_of_one_row},
    {"min_max_loc-none-selected", &min_max_loc, MASK_EMPTY, "locates nothing at (0, 0)",
     .when = has_mask, .output_map = none_as_origin},
    {"min_max_loc-f32-index", &min_max_loc, PRECISION, "carries locations in f32", .output_map = through_f32},
    {"min_max_loc-32-bit-index", &min_max_loc, SIZE_LIMIT, "carries locations in 32 bits",
     .output_map = low_32_bits, .needs_huge = true},
    {0},
};
/* clang-format on */
