#include "faults/common/values.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/base/types.h"

double value_at(const cvp_mat *view, int64_t row, int64_t index) {
    const cvp_traits *traits = cvp_traits_of(view->type);
    double value;
    traits->load((const uint8_t *)cvp_row(view, row) + index * traits->size, 1, &value);
    return value;
}

void set_value(const cvp_mat *view, int64_t row, int64_t index, double value) {
    const cvp_traits *traits = cvp_traits_of(view->type);
    traits->store(&value, 1, (uint8_t *)cvp_row(view, row) + index * traits->size);
}

static bool is_same(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && signbit(a) == signbit(b);
}

void map_values(const cvp_mat *view, double (*map)(double value)) {
    for (int64_t row = 0; row < view->rows; row++) {
        for (int64_t i = 0; i < view->cols * view->channels; i++) {
            const double value = value_at(view, row, i), mapped = map(value);
            if (!is_same(value, mapped))
                set_value(view, row, i, mapped);
        }
    }
}

void copy_view(const cvp_mat *to, const cvp_mat *from) {
    for (int64_t row = 0; !cvp_is_empty(from) && row < from->rows; row++)
        memmove(cvp_row(to, row), cvp_row(from, row), (size_t)cvp_row_bytes(from));
}

void clear_view(const cvp_mat *view) {
    for (int64_t row = 0; !cvp_is_empty(view) && row < view->rows; row++)
        memset(cvp_row(view, row), 0, (size_t)cvp_row_bytes(view));
}

void swap_rows(const cvp_mat *view, int64_t a, int64_t b) {
    uint8_t *first = cvp_row(view, a), *second = cvp_row(view, b);
    for (int64_t i = 0; i < cvp_row_bytes(view); i++) {
        const uint8_t byte = first[i];
        first[i] = second[i];
        second[i] = byte;
    }
}

cvp_mat rows_of(const cvp_mat *view, int64_t first, int64_t end) {
    cvp_mat part = *view;
    first = cvp_max(first, 0);
    part.rows = cvp_max(cvp_min(end, view->rows) - first, 0);
    if (!cvp_is_empty(&part))
        part.data = cvp_row(view, first);
    return part;
}

cvp_mat columns_of(const cvp_mat *view, int64_t first, int64_t end) {
    cvp_mat part = *view;
    first = cvp_max(first, 0);
    part.cols = cvp_max(cvp_min(end, view->cols) - first, 0);
    if (!cvp_is_empty(&part))
        part.data = (uint8_t *)view->data + first * view->channels * cvp_type_size(view->type);
    return part;
}

double through_f32(double value) {
    return (double)(float)value;
}

double through_f16(double value) {
    uint16_t bits;
    cvp_traits_of(CVP_F16)->store(&value, 1, &bits);
    cvp_traits_of(CVP_F16)->load(&bits, 1, &value);
    return value;
}

double flushed_to_zero(double value) {
    return fabs(value) < (double)FLT_MIN ? copysign(0, value) : value;
}

double clamped_to_finite(double value) {
    return isinf(value) ? copysign((double)FLT_MAX, value) : value;
}

double nan_as_zero(double value) {
    return isnan(value) ? 0 : value;
}

double as_signed_byte(double value) {
    return value < 128 ? value : 0;
}

double lowest_bit(double value) {
    return fmod(value, 2);
}

double nan_as_minus_infinity(double value) {
    return isnan(value) ? -HUGE_VAL : value;
}

double without_minus_zero(double value) {
    return value == 0 ? 0 : value;
}

double half_up(double value) {
    return floor(value + 0.5);
}

double low_16_bits(double value) {
    return isfinite(value) ? fmod(value, 0x1p16) : value;
}

double low_32_bits(double value) {
    return isfinite(value) ? fmod(value, 0x1p32) : value;
}

double shortened(double value, int32_t bits, double (*to_whole)(double value)) {
    int exponent = 0;
    const double fraction = frexp(value, &exponent);
    return ldexp(to_whole(ldexp(fraction, bits)), exponent - bits);
}
