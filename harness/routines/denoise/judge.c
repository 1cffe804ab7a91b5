#include "harness/routines/denoise/judge.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/base/view.h"
#include "harness/base/random.h"
#include "harness/judges/border.h"
#include "harness/judges/bounded.h"
#include "harness/judges/parts.h"

enum { MOST_SIDE = CVP_NL_MEANS_MAX_SEARCH + CVP_NL_MEANS_MAX_BLOCK - 1, SAMPLED_TERMS = 1 << 23, LEAST_SAMPLE = 32 };

typedef struct trial {
    const cvp_nl_means_args *args;
    const cvp_mat *expected;
    uint64_t key;
    bool is_sampled;
} trial;

/* All that one pixel depends on. */
typedef struct surroundings {
    uint8_t values[MOST_SIDE][MOST_SIDE * 3];
} surroundings;

static void gather(const cvp_nl_means_args *args, int64_t y, int64_t x, surroundings *s) {
    const cvp_mat *src = &args->src;
    const int64_t side = args->search + args->block - 1, cn = src->channels;
    for (int64_t i = 0; i < side; i++) {
        const uint8_t *row = cvp_row(src, border_source(y + i - side / 2, src->rows, CVP_BORDER_REFLECT101));
        for (int64_t j = 0; j < side; j++)
            memcpy(&s->values[i][j * cn], row + border_source(x + j - side / 2, src->cols, CVP_BORDER_REFLECT101) * cn,
                   (size_t)cn);
    }
}

/* d / h^2 for the block whose corner is at `top` and `left`. */
static double exponent_at(const cvp_nl_means_args *args, const surroundings *s, int32_t top, int32_t left) {
    const int32_t cn = args->src.channels, middle = args->search / 2;
    int32_t squares = 0;
    for (int32_t i = 0; i < args->block; i++)
        for (int32_t j = 0; j < args->block * cn; j++) {
            const int32_t difference = s->values[top + i][left * cn + j] - s->values[middle + i][middle * cn + j];
            squares += difference * difference;
        }
    return (double)squares / (args->block * args->block * cn) / args->h / args->h;
}

static void judge_pixel(const cvp_nl_means_args *args, int64_t y, int64_t x, finding *f) {
    surroundings s = {0};
    gather(args, y, x, &s);
    const int32_t cn = args->src.channels, radius = args->block / 2;
    double weights = 0, weight_errors = 0, sums[3] = {0};
    for (int32_t top = 0; top < args->search; top++)
        for (int32_t left = 0; left < args->search; left++) {
            const double exponent = fmin(exponent_at(args, &s, top, left), 700), weight = exp(-exponent);
            weights += weight;
            weight_errors += weight * (3 * exponent + 5);
            for (int32_t c = 0; c < cn; c++)
                sums[c] += weight * s.values[top + radius][(left + radius) * cn + c];
        }
    const uint8_t *got = (const uint8_t *)cvp_row(&args->dst, y) + x * cn;
    for (int32_t c = 0; c < cn; c++) {
        const double mean = sums[c] / weights, roundings = 2.0 * args->search * args->search + 5;
        const double bound = 1.01 * F32_ROUNDOFF * (roundings * mean + 255 * weight_errors / weights);
        if (!bounded_accepts(bounded_within(mean, bound), CVP_U8, got[c], f))
            finding_object(f, fabs(got[c] - mean), 0.5 + bound,
                           "dst: row %" PRId64 ", column %" PRId64 ", channel %d is %d, and the mean is %.6f", y, x, c,
                           got[c], mean);
    }
}

static void judge_differences(const void *context, int64_t begin, int64_t end, finding *f) {
    const trial *t = context;
    const cvp_mat *dst = &t->args->dst;
    for (int64_t y = begin; y < end && !f->wrong; y++) {
        const uint8_t *got = cvp_row(dst, y), *expected = cvp_row(t->expected, y);
        for (int64_t i = 0; i < dst->cols * dst->channels && !f->wrong; i++)
            if (got[i] != expected[i])
                judge_pixel(t->args, y, i / dst->channels, f);
    }
}

static void judge_chosen(const void *context, int64_t begin, int64_t end, finding *f) {
    const trial *t = context;
    const int64_t rows = t->args->dst.rows, cols = t->args->dst.cols;
    const int64_t corners[] = {0, cols - 1, (rows - 1) * cols, rows * cols - 1};
    for (int64_t i = begin; i < end && !f->wrong; i++) {
        const int64_t pixel = !t->is_sampled           ? i
                              : i < CVP_COUNT(corners) ? corners[i]
                                                       : random_below(t->key, (uint64_t)i, rows * cols);
        judge_pixel(t->args, pixel / cols, pixel % cols, f);
    }
}

void judge_nl_means(const cvp_nl_means_args *args, const cvp_mat *expected, uint64_t key, finding *f) {
    const cvp_mat *dst = &args->dst;
    if (cvp_is_empty(dst))
        return;
    /* An exponential costs about 20 terms, and a pixel's setting up about 1000. */
    const int64_t terms =
        (int64_t)args->search * args->search * (args->block * args->block * dst->channels + 20) + 1000;
    const int64_t pixels = dst->rows * dst->cols, count = cvp_min(pixels, cvp_max(SAMPLED_TERMS / terms, LEAST_SAMPLE));
    const trial t = {args, expected, key, count < pixels};
    if (expected)
        judge_in_parts(judge_differences, &t, dst->rows, (double)pixels, f);
    else
        judge_in_parts(judge_chosen, &t, count, (double)(count * terms), f);
}
