/* Reading and changing the values of host views, and maps for the hooks that take one. */
#ifndef FAULTS_COMMON_VALUES_H
#define FAULTS_COMMON_VALUES_H

#include "core/base/view.h"

/* `index` counts values within the row, through all channels. */
double value_at(const cvp_mat *view, int64_t row, int64_t index);
void set_value(const cvp_mat *view, int64_t row, int64_t index, double value);

/* A value that the map leaves alone keeps its bits. */
void map_values(const cvp_mat *view, double (*map)(double value));

/* Between views with rows of one length. */
void copy_view(const cvp_mat *to, const cvp_mat *from);
void clear_view(const cvp_mat *view);
void swap_rows(const cvp_mat *view, int64_t a, int64_t b);

/* Both are cut to what lies within the view. */
cvp_mat rows_of(const cvp_mat *view, int64_t first, int64_t end);
cvp_mat columns_of(const cvp_mat *view, int64_t first, int64_t end);

double through_f32(double value);
double through_f16(double value);
double flushed_to_zero(double value);   /* if it is subnormal in f32 */
double clamped_to_finite(double value); /* to the largest f32 */
double nan_as_zero(double value);
double nan_as_minus_infinity(double value);
double without_minus_zero(double value);
double half_up(double value);        /* to a whole number */
double as_signed_byte(double value); /* of a mask: 128 and above are not positive, so select nothing */
double lowest_bit(double value);
double low_16_bits(double value); /* of the magnitude, so that -1 stays */
double low_32_bits(double value);

/* With so many significant bits; `to_whole` is rint or trunc. */
double shortened(double value, int32_t bits, double (*to_whole)(double value));

#endif
