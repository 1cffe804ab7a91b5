#include "harness/judges/values.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/base/hot.h"
#include "core/base/types.h"

#define SIGN_BIT (INT64_MIN)
#define EXPONENT_BITS (INT64_C(0x7ff) << 52)

static inline int64_t bits_of(double value) {
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double from_bits(int64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* On bits, because the compiler will not vectorise a choice between float expressions that might trap. */
static inline double choose(bool first, double a, double b) {
    const int64_t all = -(int64_t)first;
    return from_bits((bits_of(a) & all) | (bits_of(b) & ~all));
}

CVP_HOT static void read_halves(const uint16_t *halves, int64_t count, double *values) {
    for (int64_t i = 0; i < count; i++) {
        const int64_t half = halves[i], magnitude = half & 0x7fff;
        const double normal = from_bits((magnitude << 42) + ((int64_t)(1023 - 15) << 52));
        const double finite = choose(magnitude < 0x400, 2 * normal - 0x1p-14, normal);
        values[i] =
            from_bits(bits_of(finite) | (magnitude >= 0x7c00 ? EXPONENT_BITS : 0) | (half >= 0x8000 ? SIGN_BIT : 0));
    }
}

static inline void blank_pixels(double *restrict values, const uint8_t *restrict mask, int64_t pixels, int32_t channels,
                                double blank) {
    for (int64_t pixel = 0; pixel < pixels; pixel++)
        for (int32_t channel = 0; channel < channels; channel++)
            values[pixel * channels + channel] = choose(mask[pixel] != 0, values[pixel * channels + channel], blank);
}

/* A constant channel count lets each loop be vectorised. */
CVP_HOT static void blank_unselected(double *values, const uint8_t *mask, int64_t pixels, int32_t channels,
                                     double blank) {
    if (channels == 1)
        blank_pixels(values, mask, pixels, 1, blank);
    else if (channels == 2)
        blank_pixels(values, mask, pixels, 2, blank);
    else if (channels == 3)
        blank_pixels(values, mask, pixels, 3, blank);
    else
        blank_pixels(values, mask, pixels, 4, blank);
}

int64_t read_piece(const cvp_mat *mat, cvp_piece piece, double *values) {
    const int64_t count = piece.pixels * mat->channels;
    if (mat->type == CVP_F16)
        read_halves(cvp_piece_of(mat, piece), count, values);
    else
        cvp_traits_of(mat->type)->load(cvp_piece_of(mat, piece), count, values);
    return count;
}

int64_t read_selected(const cvp_mat *mat, const cvp_mat *mask, double unselected, cvp_piece piece, double *values) {
    const int64_t count = read_piece(mat, piece, values);
    if (mask && mask->data)
        blank_unselected(values, cvp_piece_of(mask, piece), piece.pixels, mat->channels, unselected);
    return count;
}

/* Adding a number whose last place is the wanted step makes the processor round to that step, ties to even. */
CVP_HOT static void round_to_integers(double *values, int64_t count, double lowest, double highest) {
    for (int64_t i = 0; i < count; i++) {
        const double value = values[i];
        const double clamped = choose(value < lowest, lowest, choose(value > highest, highest, value));
        values[i] = choose(value == value, (clamped + 0x1.8p52) - 0x1.8p52, 0);
    }
}

CVP_HOT static void round_to_floats(double *values, int64_t count, double step_at_one, double least_normal,
                                    double highest) {
    for (int64_t i = 0; i < count; i++) {
        const double magnitude = fabs(values[i]), capped = choose(magnitude > 2 * highest, 2 * highest, magnitude);
        const double binade = choose(capped > least_normal, from_bits(bits_of(capped) & EXPONENT_BITS), least_normal);
        const double shifter = binade * (step_at_one * 0x1p52), nearest = (capped + shifter) - shifter;
        values[i] = copysign(choose(nearest > highest, HUGE_VAL, nearest), values[i]);
    }
}

void round_values(cvp_type type, double *values, int64_t count) {
    const cvp_traits *traits = cvp_traits_of(type);
    if (type == CVP_F16)
        round_to_floats(values, count, 0x1p-10, 0x1p-14, traits->highest);
    else if (type == CVP_F32)
        round_to_floats(values, count, 0x1p-23, 0x1p-126, traits->highest);
    else if (!traits->is_float)
        round_to_integers(values, count, traits->lowest, traits->highest);
}

double round_value(cvp_type type, double value) {
    round_values(type, &value, 1);
    return value;
}

bool same_values(const double *a, const double *b, int64_t count) {
    if (memcmp(a, b, (size_t)count * sizeof *a) == 0)
        return true;
    for (int64_t i = 0; i < count; i++)
        if (bits_of(a[i]) != bits_of(b[i]) && !(isnan(a[i]) && isnan(b[i])))
            return false;
    return true;
}

value_place place_of(const char *name, const cvp_mat *mat, cvp_piece piece, int64_t index) {
    value_place place;
    snprintf(place.text, sizeof place.text, "%s: row %" PRId64 ", column %" PRId64 ", channel %" PRId64, name,
             piece.row, piece.col + index / mat->channels, index % mat->channels);
    return place;
}
