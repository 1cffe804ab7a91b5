#include "harness/routines/resize/judge.h"

#include <inttypes.h>
#include <string.h>

#include "harness/judges/parts.h"
#include "harness/routines/remap/judge_sample.h"

enum {
    RESIZE_LINEAR_ROUNDINGS = 18,
    RESIZE_CUBIC_ROUNDINGS = 70,
    AREA_WEIGHT_ROUNDINGS = 12,
    MOST_AREA_ROUNDINGS = 1024
};

/* What `portable` allows: positions in f32, fixed-point arithmetic on u8, and slivers left out of an area. */
#define POSITION_ERROR (4 * F32_ROUNDOFF)
#define FIXED_POINT_ERROR 0.75
#define SLIVER 0x1p-9

typedef struct resize_trial {
    const cvp_resize_args *call;
    profile rules;
} resize_trial;

/* The source's rows, or columns, that a pixel draws on. Those outside it stand for its edge. */
typedef struct reach {
    int64_t first, last;
    int32_t weight_bits; /* as in remap_axis */
    double weight[MOST_AXIS_TAPS];
    int64_t begin, from, to; /* for an area: it is `from` long, where a source pixel is `to` long */
    double position;
} reach;

static reach area_reach(int64_t at, int64_t from, int64_t to) {
    reach r = {.first = at * from / to, .last = cvp_ceil_div((at + 1) * from, to) - 1};
    r.begin = at * from, r.from = from, r.to = to, r.position = (double)r.last;
    const int64_t count = r.last - r.first + 1;
    const bool has_equal_parts = count == 1 || count * to == from;
    r.weight_bits = has_equal_parts && (count & (count - 1)) == 0 ? __builtin_ctzll((uint64_t)count) : MANY_WEIGHT_BITS;
    return r;
}

/* The whole part is taken off first, so that the fraction is right to 53 places at any length. */
static reach reach_of(int64_t at, int64_t from, int64_t to, cvp_interpolation interpolation) {
    if (interpolation == CVP_INTERPOLATION_AREA)
        return area_reach(at, from, to);
    const int64_t numerator = (2 * at + 1) * from - to, whole = numerator < 0 ? -1 : numerator / (2 * to);
    const double fraction = (double)(numerator - whole * 2 * to) / (double)(2 * to);
    remap_axis axis;
    find_remap_axis(fraction, 1, interpolation, CVP_BORDER_REPLICATE, &axis);
    reach r = {.first = whole + 1 - axis.taps / 2, .last = whole + axis.taps / 2, .weight_bits = axis.weight_bits};
    r.position = (double)whole + fraction;
    memcpy(r.weight, axis.weight, (size_t)axis.taps * sizeof *r.weight);
    return r;
}

static inline double weight_at(const reach *r, int64_t index) {
    if (r->from == 0)
        return r->weight[index - r->first];
    return (double)(cvp_min((index + 1) * r->to, r->begin + r->from) - cvp_max(index * r->to, r->begin)) /
           (double)r->from;
}

static inline int64_t nearest_inside(int64_t index, int64_t length) {
    return cvp_max(0, cvp_min(index, length - 1));
}

static inline double source_at(const cvp_mat *src, int64_t row, int64_t col, int32_t channel) {
    return read_value(src, nearest_inside(row, src->rows), nearest_inside(col, src->cols) * src->channels + channel);
}

static double tap_count(const reach *rows, const reach *cols) {
    return (double)(rows->last - rows->first + 1) * (double)(cols->last - cols->first + 1);
}

static double strict_share(cvp_interpolation interpolation, double taps) {
    if (interpolation == CVP_INTERPOLATION_AREA)
        return gamma_of(cvp_min((int64_t)taps, MOST_AREA_ROUNDINGS) + AREA_WEIGHT_ROUNDINGS, F32_ROUNDOFF);
    return (interpolation == CVP_INTERPOLATION_CUBIC ? RESIZE_CUBIC_ROUNDINGS : RESIZE_LINEAR_ROUNDINGS) * F32_ROUNDOFF;
}

static inline wanted_value weighted_sum(const cvp_resize_args *call, const reach *rows, const reach *cols,
                                        int32_t channel) {
    wanted_value wanted = single_value(0);
    bool taps_are_whole = true;
    for (int64_t row = rows->first; row <= rows->last; row++) {
        const double row_weight = weight_at(rows, row);
        for (int64_t col = cols->first; col <= cols->last; col++) {
            const double tap = source_at(&call->src, row, col, channel);
            add_tap(&wanted, &taps_are_whole, call->src.type, tap, row_weight * weight_at(cols, col));
        }
    }
    if (!is_exact(rows->weight_bits + cols->weight_bits, wanted.largest, taps_are_whole)) {
        const double taps = tap_count(rows, cols);
        wanted.bound = strict_share(call->interpolation, taps) * wanted.largest + (32 + taps) * (double)FLT_TRUE_MIN;
        wanted.may_be_non_finite |= 2 * wanted.largest > (double)FLT_MAX;
    }
    return wanted;
}

static double slack_of(double position) {
    return POSITION_ERROR * (fabs(position) + 1);
}

/* A position that is a little off may bring in further taps. */
static wanted_value widened(const cvp_resize_args *call, const reach *rows, const reach *cols, int32_t channel,
                            wanted_value wanted) {
    const double STEEPEST_CUBIC = 3 * 1.375, down = slack_of(rows->position), across = slack_of(cols->position);
    const int64_t more_rows = (int64_t)ceil(down), more_cols = (int64_t)ceil(across);
    for (int64_t row = rows->first - more_rows; row <= rows->last + more_rows; row++)
        for (int64_t col = cols->first - more_cols; col <= cols->last + more_cols; col++) {
            const double size = fabs(source_at(&call->src, row, col, channel));
            wanted.may_be_non_finite |= !isfinite(size);
            wanted.largest = isfinite(size) ? fmax(wanted.largest, size) : wanted.largest;
        }
    const double taps = tap_count(rows, cols),
                 slope = call->interpolation == CVP_INTERPOLATION_CUBIC ? STEEPEST_CUBIC : 2;
    double share = PORTABLE_FACTOR * strict_share(call->interpolation, taps) + slope * (down + across);
    if (call->interpolation == CVP_INTERPOLATION_AREA)
        share += taps * F32_ROUNDOFF + SLIVER / fmax((double)rows->from / (double)rows->to, 1) * 2 +
                 SLIVER / fmax((double)cols->from / (double)cols->to, 1) * 2;
    wanted.bound = share * wanted.largest + (32 + taps) * (double)FLT_TRUE_MIN;
    wanted.bound += call->src.type == CVP_U8 ? FIXED_POINT_ERROR : 0;
    wanted.may_be_non_finite |= fmax(taps, 2) * wanted.largest > (double)FLT_MAX;
    return wanted;
}

static void judge_weighted(const resize_trial *trial, cvp_piece piece, finding *f) {
    const cvp_resize_args *call = trial->call;
    const cvp_mat *src = &call->src, *dst = &call->dst;
    const reach rows = reach_of(piece.row, src->rows, dst->rows, call->interpolation);
    double values[CVP_PIECE_VALUES];
    read_piece(dst, piece, values);
    for (int64_t i = 0; i < piece.pixels; i++) {
        const reach cols = reach_of(piece.col + i, src->cols, dst->cols, call->interpolation);
        for (int32_t channel = 0; channel < dst->channels; channel++) {
            const int64_t index = i * dst->channels + channel;
            wanted_value wanted = weighted_sum(call, &rows, &cols, channel);
            if (admits_weighted(dst->type, wanted, values[index], f))
                continue;
            if (trial->rules == PROFILE_PORTABLE) {
                wanted = widened(call, &rows, &cols, channel, wanted);
                if (admits_weighted(dst->type, wanted, values[index], f))
                    continue;
            }
            const double truth = wanted.may_be_finite ? wanted.truth : (double)NAN;
            finding_object(f, fabs(values[index] - truth), wanted.bound, "%s: is %.9g, and the exact value is %.9g",
                           place_of("dst", dst, piece, index).text, values[index], truth);
            return;
        }
    }
}

typedef struct candidates {
    int64_t first, last;
} candidates;

static candidates candidates_of(int64_t at, int64_t from, int64_t to, profile rules) {
    if (rules == PROFILE_STRICT)
        return (candidates){at * from / to, at * from / to};
    const double position = (double)(at * from) / (double)to, slack = slack_of(position);
    return (candidates){nearest_inside((int64_t)(position - slack), from),
                        nearest_inside((int64_t)(position + slack), from)};
}

static bool is_among(const cvp_mat *src, candidates rows, candidates cols, const uint8_t *pixel, int64_t bytes) {
    for (int64_t row = rows.first; row <= rows.last; row++)
        for (int64_t col = cols.first; col <= cols.last; col++)
            if (memcmp((const uint8_t *)cvp_row(src, row) + col * bytes, pixel, (size_t)bytes) == 0)
                return true;
    return false;
}

static void judge_picked(const resize_trial *trial, cvp_piece piece, finding *f) {
    const cvp_mat *src = &trial->call->src, *dst = &trial->call->dst;
    const candidates rows = candidates_of(piece.row, src->rows, dst->rows, trial->rules);
    const int64_t bytes = (int64_t)dst->channels * cvp_type_size(dst->type);
    const uint8_t *pixel = cvp_piece_of(dst, piece);
    for (int64_t col = piece.col; col < piece.col + piece.pixels; col++, pixel += bytes) {
        if (is_among(src, rows, candidates_of(col, src->cols, dst->cols, trial->rules), pixel, bytes))
            continue;
        finding_object(f, 0, 0,
                       "dst: row %" PRId64 ", column %" PRId64 ": is no copy of the source's row %" PRId64
                       ", column %" PRId64,
                       piece.row, col, piece.row * src->rows / dst->rows, col * src->cols / dst->cols);
        return;
    }
}

static void judge_part(const void *context, int64_t begin, int64_t end, finding *f) {
    const resize_trial *trial = context;
    const bool picks = trial->call->interpolation == CVP_INTERPOLATION_NEAREST;
    for (int64_t index = begin; index < end && !f->wrong; index++)
        (picks ? judge_picked : judge_weighted)(trial, cvp_piece_at(&trial->call->dst, index), f);
}

void judge_resize(const cvp_resize_args *call, profile rules, finding *f) {
    const double steps = (double)cvp_span_bytes(&call->src) + 4 * (double)cvp_span_bytes(&call->dst);
    judge_in_parts(judge_part, &(resize_trial){call, rules}, cvp_piece_count(&call->dst), steps, f);
}
