/* A backend may find its positions in f32. So a value is right if the source has it anywhere within their error. */
#include "harness/judges/parts.h"
#include "harness/routines/remap/judge.h"
#include "harness/routines/remap/judge_sample.h"

enum {
    POSITION_ROUNDINGS = 5, /* an entry, a coordinate, their product, and two sums */
    DIVISION_ROUNDINGS = 6, /* a reciprocal that is right to 2 units in the last place, and a product */
    INVERSION_ROUNDINGS = 8,
    WIDEST_SPAN = 4, /* in pixels; a position that is known less well may be anywhere */
    EXACT_PLACES = 8,
    OUTSIDE = 3 /* from so far outside, no tap reaches the image */
};

#define MOST_TERMS 0x1p100         /* beyond that, or below its reciprocal, f32 may overflow or underflow */
#define CUBIC_CURVATURE 16.5       /* the most that the second derivative is of the largest tap */
#define CUBIC_GAIN (1.375 * 1.375) /* the most that the magnitudes of its weights add up to */
#define FIXED_POINT_SLACK 0x1p-9
#define TABLE_SLACK 0x1p-6

typedef struct value_range {
    double least, most, largest;
    bool has_pixel, may_be_non_finite, may_be_finite; /* the first: `got` is one of the values */
} value_range;

static const value_range no_values = {.least = HUGE_VAL, .most = -HUGE_VAL};

/* By channel. Few calls need them, so they are found at the first use. */
typedef struct source_ranges {
    bool are_known;
    value_range of[4];
} source_ranges;

typedef struct warp_trial {
    remap_trial sampling;
    double m[3][3], error[3][3]; /* from `dst` to `src`, and by how much inversion may change each entry */
    bool is_perspective, gives_constant;
    double exact_below; /* the magnitude of a position's terms up to which f32 holds every step, or 0 */
    source_ranges *whole;
} warp_trial;

/* Where a position may lie on one axis. */
typedef struct interval {
    double middle, low, high; /* the last two are no further outside than can matter */
    bool is_exact, may_overflow;
} interval;

/* The fewest binary places that hold every entry, or more than EXACT_PLACES. */
static int32_t places_of(const warp_trial *t) {
    int32_t places = 0;
    for (int32_t i = 0; i < 9; i++) {
        const double entry = t->m[i / 3][i % 3];
        while (places <= EXACT_PLACES && (fabs(entry) >= 0x1p17 || ldexp(entry, places) != rint(ldexp(entry, places))))
            places++;
    }
    return places;
}

static void invert(warp_trial *t) {
    long double cofactor[3][3], terms[3][3], determinant = 0, all_terms = 0;
    for (int32_t i = 0; i < 9; i++) {
        const int32_t row = i / 3, col = i % 3, up = row == 0, down = 2 - (row == 2), left = col == 0,
                      right = 2 - (col == 2);
        const long double falling = (long double)t->m[up][left] * (long double)t->m[down][right];
        const long double rising = (long double)t->m[down][left] * (long double)t->m[up][right];
        cofactor[row][col] = i % 2 ? rising - falling : falling - rising;
        terms[row][col] = fabsl(falling) + fabsl(rising);
    }
    for (int32_t row = 0; row < 3; row++) {
        determinant += (long double)t->m[row][0] * cofactor[row][0];
        all_terms += fabsl((long double)t->m[row][0]) * terms[row][0];
    }
    t->gives_constant = fabsl(determinant) <= (long double)CVP_SINGULAR_SHARE * all_terms;
    for (int32_t i = 0; i < 9 && !t->gives_constant; i++) {
        const long double entry = cofactor[i % 3][i / 3] / determinant;
        const long double size = (terms[i % 3][i / 3] + fabsl(entry) * all_terms) / fabsl(determinant);
        t->m[i / 3][i % 3] = (double)entry;
        t->error[i / 3][i % 3] = gamma_of(INVERSION_ROUNDINGS, F64_ROUNDOFF) * (double)size;
    }
}

static void read_matrix(const cvp_mat *matrix, bool is_inverse, warp_trial *t) {
    t->m[2][2] = 1;
    t->is_perspective = matrix->rows == 3;
    for (int64_t row = 0; row < matrix->rows; row++)
        read_piece(matrix, (cvp_piece){row, 0, 3}, t->m[row]);
    for (int32_t i = 0; i < 9; i++)
        t->gives_constant |= !isfinite(t->m[i / 3][i % 3]);
    if (t->gives_constant)
        return;
    const int32_t given_places = places_of(t);
    if (!is_inverse)
        invert(t);
    const int32_t places = places_of(t);
    if (cvp_max(given_places, places) <= EXACT_PLACES && !t->is_perspective)
        t->exact_below = ldexp(1, FLT_MANT_DIG - places);
}

bool is_transform(const cvp_mat *matrix, bool is_inverse) {
    warp_trial t = {0};
    read_matrix(matrix, is_inverse, &t);
    return !t.gives_constant;
}

typedef struct linear_form {
    double value, error;
} linear_form;

static inline linear_form form_at(const warp_trial *t, int32_t axis, double col, double row) {
    const double *m = t->m[axis], *error = t->error[axis];
    const double terms = fabs(m[0]) * col + fabs(m[1]) * row + fabs(m[2]);
    linear_form form = {m[0] * col + m[1] * row + m[2], 0};
    if (terms > MOST_TERMS)
        form.error = HUGE_VAL;
    else if (terms >= t->exact_below)
        form.error = gamma_of(POSITION_ROUNDINGS, F32_ROUNDOFF) * terms + error[0] * col + error[1] * row + error[2] +
                     1 / MOST_TERMS;
    return form;
}

static inline double portable_slack(const remap_trial *sampling) {
    if (sampling->rules == PROFILE_STRICT)
        return 0;
    return FIXED_POINT_SLACK + (sampling->call.interpolation == CVP_INTERPOLATION_NEAREST ? 0 : TABLE_SLACK);
}

static inline double brought_within(double position, double low, double high) {
    if (position < low)
        return low;
    return position > high ? high : position;
}

static inline interval interval_of(const warp_trial *t, linear_form form, linear_form divisor, int64_t length) {
    const interval unbounded = {0, -HUGE_VAL, HUGE_VAL, .may_overflow = true};
    double position = form.value, error = form.error;
    if (t->is_perspective) {
        const double least_divisor = fabs(divisor.value) - divisor.error;
        if (!(least_divisor > 0))
            return unbounded;
        position /= divisor.value;
        error = (error + fabs(position) * divisor.error) / least_divisor;
        error += gamma_of(DIVISION_ROUNDINGS, F32_ROUNDOFF) * (fabs(position) + error);
    }
    error += portable_slack(&t->sampling);
    const bool is_exact = error == 0, may_overflow = !(fabs(position) + error < (double)FLT_MAX);
    const cvp_border border = t->sampling.call.border;
    if (border != CVP_BORDER_CONSTANT && border != CVP_BORDER_REPLICATE)
        return (interval){position, position - error, position + error, is_exact, may_overflow};
    const double end = (double)(length - 1 + OUTSIDE);
    return (interval){position, brought_within(position - error, -OUTSIDE, end),
                      brought_within(position + error, -OUTSIDE, end), is_exact, may_overflow};
}

/* An interval's ends, and the whole numbers between them. Past the last it gives infinity. */
static double next_stop(interval span, double stop) {
    return stop >= span.high ? HUGE_VAL : fmin(floor(stop) + 1, span.high);
}

static inline void include(value_range *range, wanted_value wanted) {
    range->may_be_non_finite |= wanted.may_be_non_finite || !(2 * wanted.largest <= (double)FLT_MAX);
    if (!isfinite(wanted.truth))
        return;
    range->may_be_finite |= wanted.may_be_finite;
    range->least = fmin(range->least, wanted.truth), range->most = fmax(range->most, wanted.truth);
    range->largest = fmax(range->largest, wanted.largest);
}

/* Anything within the range, or up to `slack` outside it but for rounding. */
static wanted_value any_of(const remap_trial *trial, value_range range, double slack) {
    const double rounding = trial->share_of_largest * range.largest + 32 * (double)FLT_TRUE_MIN;
    return (wanted_value){.truth = (range.least + range.most) / 2,
                          .bound = (range.most - range.least) / 2 + slack + rounding,
                          .may_be_non_finite = range.may_be_non_finite,
                          .may_be_finite = range.may_be_finite,
                          .largest = range.largest};
}

/* Between two stops a linear sample is monotonic on each axis, and a cubic one strays by its curvature at most. */
static value_range range_within(const remap_trial *trial, interval x, interval y, int32_t channel, double got) {
    const cvp_remap_args *call = &trial->call;
    value_range range = no_values;
    remap_axis rows, cols;
    /* NOLINTBEGIN(cert-flp30-c,clang-analyzer-security.FloatLoopCounter): the stops are exact */
    for (double down = y.low; down <= y.high; down = next_stop(y, down))
        for (double across = x.low; across <= x.high; across = next_stop(x, across)) {
            find_remap_axis(down, call->src.rows, call->interpolation, call->border, &rows);
            find_remap_axis(across, call->src.cols, call->interpolation, call->border, &cols);
            const wanted_value wanted = work_out(trial, &rows, &cols, channel);
            range.has_pixel |= same_values(&got, &wanted.truth, 1) && wanted.may_be_finite;
            include(&range, wanted);
        }
    /* NOLINTEND(cert-flp30-c,clang-analyzer-security.FloatLoopCounter) */
    return range;
}

static bool is_within(const remap_trial *trial, interval x, interval y, int32_t channel, double got, finding *f) {
    const value_range range = range_within(trial, x, y, channel, got);
    if (trial->call.interpolation == CVP_INTERPOLATION_NEAREST)
        return range.has_pixel;
    const double wide = fmin(x.high - x.low, 1), tall = fmin(y.high - y.low, 1);
    const double curvature = trial->call.interpolation == CVP_INTERPOLATION_CUBIC ? CUBIC_CURVATURE : 0;
    const double stray = curvature * range.largest * (wide * wide + tall * tall) / 8;
    return admits_weighted(trial->call.dst.type, any_of(trial, range, stray), got, f);
}

static void find_ranges(const cvp_mat *src, source_ranges *whole) {
    double values[CVP_PIECE_VALUES];
    *whole = (source_ranges){true, {no_values, no_values, no_values, no_values}};
    for (int64_t index = 0; index < cvp_piece_count(src); index++) {
        const cvp_piece piece = cvp_piece_at(src, index);
        read_piece(src, piece, values);
        for (int64_t i = 0; i < piece.pixels * src->channels; i++)
            include(&whole->of[i % src->channels], single_value(values[i]));
    }
}

/* Wherever it lies, a sample is a mean of the source's values, which only a cubic overshoots. */
static void judge_anywhere(const warp_trial *t, cvp_piece piece, int64_t pixel, bool may_overflow, const double *got,
                           finding *f) {
    const cvp_remap_args *call = &t->sampling.call;
#pragma omp critical(warp_source_ranges)
    if (!t->whole->are_known)
        find_ranges(&call->src, t->whole);
    const double gain = call->interpolation == CVP_INTERPOLATION_CUBIC ? CUBIC_GAIN : 1;
    for (int32_t channel = 0; channel < call->dst.channels && !f->wrong; channel++) {
        value_range range = t->whole->of[channel];
        if (may_overflow || call->border == CVP_BORDER_CONSTANT)
            include(&range, single_value(call->border_value[channel]));
        const double overshoot = (gain - 1) * (range.most - range.least) / 2;
        const wanted_value wanted = any_of(&t->sampling, range, overshoot);
        if (!admits_weighted(call->dst.type, wanted, got[channel], f))
            finding_object(f, fabs(got[channel] - wanted.truth), wanted.bound,
                           "%s: is %.9g, which no place gives: the source's values are %.9g to %.9g",
                           place_of("dst", &call->dst, piece, pixel * call->dst.channels + channel).text, got[channel],
                           range.least, range.most);
    }
}

/* The first channel that is wrong, or -1. */
static int32_t wrong_within(const remap_trial *trial, interval x, interval y, const double *got, wanted_value *wanted,
                            finding *f) {
    int32_t channel = wrong_channel(trial, x.middle, y.middle, got, wanted, f);
    if (channel < 0 || (x.is_exact && y.is_exact))
        return channel;
    while (channel < trial->call.dst.channels && is_within(trial, x, y, channel, got[channel], f))
        channel++;
    if (channel == trial->call.dst.channels)
        return -1;
    remap_axis rows, cols;
    find_remap_axis(y.middle, trial->call.src.rows, trial->call.interpolation, trial->call.border, &rows);
    find_remap_axis(x.middle, trial->call.src.cols, trial->call.interpolation, trial->call.border, &cols);
    *wanted = work_out(trial, &rows, &cols, channel);
    return channel;
}

static void judge_piece(const warp_trial *t, cvp_piece piece, finding *f) {
    const cvp_mat *src = &t->sampling.call.src, *dst = &t->sampling.call.dst;
    double values[CVP_PIECE_VALUES];
    read_piece(dst, piece, values);
    for (int64_t i = 0; i < piece.pixels && !f->wrong; i++) {
        const double col = (double)(piece.col + i), row = (double)piece.row, *got = &values[i * dst->channels];
        interval x = {.middle = (double)NAN, .is_exact = true}, y = x;
        if (!t->gives_constant) {
            const linear_form divisor = form_at(t, 2, col, row);
            x = interval_of(t, form_at(t, 0, col, row), divisor, src->cols);
            y = interval_of(t, form_at(t, 1, col, row), divisor, src->rows);
        }
        if (!(x.high - x.low <= WIDEST_SPAN && y.high - y.low <= WIDEST_SPAN)) {
            judge_anywhere(t, piece, i, x.may_overflow || y.may_overflow, got, f);
            continue;
        }
        wanted_value wanted = {0};
        const int32_t channel = wrong_within(&t->sampling, x, y, got, &wanted, f);
        if (channel >= 0)
            object_to_sample(dst, piece, i * dst->channels + channel, got[channel], wanted, x.middle, y.middle, f);
    }
}

static void judge_part(const void *context, int64_t begin, int64_t end, finding *f) {
    const warp_trial *t = context;
    for (int64_t index = begin; index < end && !f->wrong; index++)
        judge_piece(t, cvp_piece_at(&t->sampling.call.dst, index), f);
}

void judge_warp(const cvp_warp_args *call, profile rules, finding *f) {
    cvp_remap_args sampling = {
        .interpolation = call->interpolation, .src = call->src, .dst = call->dst, .border = call->border};
    for (int32_t channel = 0; channel < CVP_COUNT(call->border_value); channel++)
        sampling.border_value[channel] = call->border_value[channel];
    warp_trial t = {.sampling = remap_trial_of(&sampling, rules), .whole = &(source_ranges){0}};
    read_matrix(&call->matrix, call->inverse, &t);
    judge_in_parts(judge_part, &t, cvp_piece_count(&call->dst), 16 * (double)cvp_span_bytes(&call->dst), f);
}
