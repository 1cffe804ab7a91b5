#include "harness/routines/pyramid/judge.h"

#include <math.h>

#include "harness/judges/bounded.h"
#include "harness/judges/parts.h"
#include "harness/judges/tolerance.h"
#include "harness/judges/values.h"

#define UNDERFLOW_ERROR 0x1p-150

typedef struct resizing {
    const char *name;
    const cvp_mat *got, *source;
    profile rules;
} resizing;

static bool is_admitted(cvp_type type, double got, double truth, double bound, finding *f) {
    if (!isfinite(truth))
        return isnan(truth) ? isnan(got) : got == truth;
    /* Most values are the rounded truth, which takes no interval to see. */
    if (type == CVP_F32 ? got == (double)(float)truth : fabs(got - truth) < 0.5)
        return true;
    return bounded_accepts(bounded_within(truth, bound), type, got, f) ||
           tolerates(type, got, truth, bound, fabs(truth), f);
}

static void check_value(const resizing *r, cvp_piece piece, int64_t index, double truth, double bound, finding *f) {
    const double got = read_value(r->got, piece.row, piece.col * r->got->channels + index);
    if (!f->wrong && !is_admitted(r->got->type, got, truth, bound, f))
        finding_object(f, fabs(got - truth), bound, "%s is %.9g, and must be %.12g within %.3g before rounding",
                       place_of(r->name, r->got, piece, index).text, got, truth, bound);
}

static void check_mean(const resizing *r, cvp_piece piece, int64_t pixel, int64_t channel, finding *f) {
    const int64_t channels = r->got->channels, left = 2 * (piece.col + pixel) * channels + channel;
    double mean = 0, magnitude = 0;
    for (int32_t i = 0; i < 4; i++) {
        const double quarter = read_value(r->source, 2 * piece.row + i / 2, left + i % 2 * channels) / 4;
        mean += quarter, magnitude += fabs(quarter);
    }
    const int64_t index = pixel * channels + channel;
    if (r->got->type == CVP_F32)
        check_value(r, piece, index, mean, 3.001 * F32_ROUNDOFF * magnitude + 4 * UNDERFLOW_ERROR, f);
    else if (r->rules == PROFILE_PORTABLE) /* a tie may go either way */
        check_value(r, piece, index, mean, 0.125, f);
    else
        check_value(r, piece, index, (double)(int64_t)(mean + 0.5), 0, f);
}

static void check_means(const void *context, int64_t begin, int64_t end, finding *f) {
    const resizing *r = context;
    for (int64_t index = begin; index < end && !f->wrong; index++) {
        const cvp_piece piece = cvp_piece_at(r->got, index);
        for (int64_t pixel = 0; pixel < piece.pixels; pixel++)
            for (int64_t channel = 0; channel < r->got->channels; channel++)
                check_mean(r, piece, pixel, channel, f);
    }
}

void judge_halved(const char *name, const cvp_mat *got, const cvp_mat *source, profile rules, finding *f) {
    judge_pieces(check_means, &(resizing){name, got, source, rules}, got, f);
}

/* The one or two pixels along an axis that have any weight. */
typedef struct taps {
    int64_t first, count;
    double weights[2];
} taps;

static taps taps_at(int64_t index, int64_t source_side, int64_t side) {
    const int64_t parts = side > 1 ? side - 1 : 1, first = index * (source_side - 1) / parts;
    const int64_t beyond = index * (source_side - 1) - first * parts;
    return (taps){
        first, beyond > 0 ? 2 : 1, {(double)(parts - beyond) / (double)parts, (double)beyond / (double)parts}};
}

static void check_pixel(const resizing *r, cvp_piece piece, int64_t pixel, const taps *y, finding *f) {
    const taps x = taps_at(piece.col + pixel, r->source->cols, r->got->cols);
    const int64_t channels = r->got->channels;
    const double mixes = (double)(x.count + y->count - 2);
    for (int64_t channel = 0; channel < channels; channel++) {
        double truth = 0, largest = 0;
        for (int64_t row = 0; row < y->count; row++)
            for (int64_t col = 0; col < x.count; col++) {
                const double value = read_value(r->source, y->first + row, (x.first + col) * channels + channel);
                truth += y->weights[row] * x.weights[col] * value;
                largest = fabs(value) > largest ? fabs(value) : largest;
            }
        /* Values without a sign differ by at most the largest. */
        const double roundoffs = r->got->type == CVP_F32 ? 9.001 : 5.001;
        check_value(r, piece, pixel * channels + channel, truth,
                    mixes * (roundoffs * F32_ROUNDOFF * largest + 2 * UNDERFLOW_ERROR), f);
    }
}

static void check_pixels(const void *context, int64_t begin, int64_t end, finding *f) {
    const resizing *r = context;
    for (int64_t index = begin; index < end && !f->wrong; index++) {
        const cvp_piece piece = cvp_piece_at(r->got, index);
        const taps y = taps_at(piece.row, r->source->rows, r->got->rows);
        for (int64_t pixel = 0; pixel < piece.pixels; pixel++)
            check_pixel(r, piece, pixel, &y, f);
    }
}

void judge_shrunk(const cvp_mat *got, const cvp_mat *source, finding *f) {
    judge_pieces(check_pixels, &(resizing){"dst", got, source, PROFILE_STRICT}, got, f);
}
