#include "harness/routines/reduce/judge_extremes.h"

#include <inttypes.h>
#include <math.h>

#include "core/base/hot.h"
#include "harness/judges/values.h"

enum { PARTS = 64 };

/* x is -1 until a value is found. */
typedef struct extreme {
    double value;
    int64_t x, y;
} extreme;

typedef struct extremes {
    extreme least, most;
} extremes;

static const extremes nothing_found = {{0, -1, -1}, {0, -1, -1}};

/* Candidates must come in row order. */
static void consider(extremes *found, extreme candidate) {
    if (candidate.x < 0 || isnan(candidate.value))
        return;
    if (found->least.x < 0 || candidate.value < found->least.value)
        found->least = candidate;
    if (found->most.x < 0 || candidate.value > found->most.value)
        found->most = candidate;
}

CVP_HOT static int64_t count_outside(const double *values, int64_t count, double low, double high) {
    int64_t outside = 0;
    for (int64_t i = 0; i < count; i++)
        outside += (values[i] < low) | (values[i] > high);
    return outside;
}

static extremes search_pieces(const cvp_mat *src, const cvp_mat *mask, int64_t begin, int64_t end) {
    extremes found = nothing_found;
    double values[CVP_PIECE_VALUES];
    for (int64_t index = begin; index < end; index++) {
        const cvp_piece piece = cvp_piece_at(src, index);
        const int64_t count = read_selected(src, mask, (double)NAN, piece, values);
        if (found.least.x < 0 || count_outside(values, count, found.least.value, found.most.value) > 0)
            for (int64_t i = 0; i < count; i++)
                consider(&found, (extreme){values[i], piece.col + i, piece.row});
    }
    return found;
}

CVP_HOT static int64_t count_nans_in_piece(const cvp_mat *src, const cvp_mat *mask, cvp_piece piece) {
    double values[CVP_PIECE_VALUES];
    const int64_t count = read_selected(src, mask, 0, piece, values);
    int64_t nans = 0;
    for (int64_t i = 0; i < count; i++)
        nans += values[i] != values[i];
    return nans;
}

static int64_t count_nans(const cvp_mat *src, const cvp_mat *mask) {
    int64_t nans = 0;
    for (int64_t index = 0; index < cvp_piece_count(src); index++)
        nans += count_nans_in_piece(src, mask, cvp_piece_at(src, index));
    return nans;
}

static bool is_selected_and_holds(const cvp_mat *src, const cvp_mat *mask, const int64_t *location, double value) {
    const cvp_piece pixel = {.row = location[1], .col = location[0], .pixels = 1};
    if (pixel.col < 0 || pixel.col >= src->cols || pixel.row < 0 || pixel.row >= src->rows)
        return false;
    double held;
    read_selected(src, mask, isnan(value) ? 0 : (double)NAN, pixel, &held);
    return isnan(value) ? isnan(held) : held == value;
}

/* What `portable` allows besides: a NaN may win, and so may any place that holds the value. */
static bool is_fair_choice(const cvp_mat *src, const cvp_mat *mask, extreme wanted, double value,
                           const int64_t *location) {
    if (value != wanted.value && !isnan(value))
        return false;
    return location ? is_selected_and_holds(src, mask, location, value) : isnan(value) && count_nans(src, mask) > 0;
}

static void judge_extreme(const char *name, extreme wanted, double value, const int64_t *location, finding *f) {
    if (value != wanted.value)
        finding_object(f, fabs(value - wanted.value), 0, "values: the %s is %.17g, and must be %.17g", name, value,
                       wanted.value);
    else if (location && (location[0] != wanted.x || location[1] != wanted.y))
        finding_object(f, 0, 0,
                       "locations: the %s is at (%" PRId64 ", %" PRId64 "), and must be at (%" PRId64 ", %" PRId64 ")",
                       name, location[0], location[1], wanted.x, wanted.y);
}

void judge_extremes(const cvp_mat *src, const cvp_mat *mask, const double *values, const int64_t *locations,
                    profile rules, finding *f) {
    const int64_t pieces = cvp_piece_count(src), parts = pieces > CVP_PARALLEL_PIECES ? PARTS : 1;
    extremes of_part[PARTS], found = nothing_found;
#pragma omp parallel for schedule(dynamic) if (parts > 1)
    for (int64_t part = 0; part < parts; part++)
        of_part[part] = search_pieces(src, mask, pieces * part / parts, pieces * (part + 1) / parts);
    for (int64_t part = 0; part < parts; part++) {
        consider(&found, of_part[part].least);
        consider(&found, of_part[part].most);
    }
    for (int32_t side = 0; side < 2; side++) {
        const extreme wanted = side ? found.most : found.least;
        const int64_t *location = locations ? locations + 2 * side : NULL;
        if (rules == PROFILE_STRICT || !is_fair_choice(src, mask, wanted, values[side], location))
            judge_extreme(side ? "maximum" : "minimum", wanted, values[side], location, f);
    }
}

CVP_HOT static int64_t count_non_zero_in_piece(const cvp_mat *src, cvp_piece piece) {
    double values[CVP_PIECE_VALUES];
    const int64_t count = read_piece(src, piece, values);
    int64_t non_zero = 0;
    for (int64_t i = 0; i < count; i++)
        non_zero += values[i] != 0;
    return non_zero;
}

void judge_non_zero_count(const cvp_mat *src, int64_t got, profile rules, finding *f) {
    const int64_t pieces = cvp_piece_count(src);
    int64_t wanted = 0;
#pragma omp parallel for reduction(+ : wanted) if (pieces > CVP_PARALLEL_PIECES)
    for (int64_t index = 0; index < pieces; index++)
        wanted += count_non_zero_in_piece(src, cvp_piece_at(src, index));
    if (got != wanted && (rules == PROFILE_STRICT || got != wanted - count_nans(src, NULL)))
        finding_object(f, fabs((double)got - (double)wanted), 0, "count: is %" PRId64 ", and must be %" PRId64, got,
                       wanted);
}
