/* Works out every output in f64, block by block. A block's extended rows lie end to end, so that a tap is one offset.
 */
#include "harness/routines/filter/judge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/hot.h"
#include "harness/base/memory.h"
#include "harness/judges/border.h"
#include "harness/judges/bounded.h"
#include "harness/judges/parts.h"
#include "harness/judges/tolerance.h"
#include "harness/judges/values.h"
#include "harness/routines/filter/judge_model.h"

enum { BLOCK_ROWS = 48, BLOCK_VALUES = 192, CHUNK = 16 };

typedef struct filter_judge {
    const filter_trial *trial;
    filter_model model;
    double constant[4];
    int64_t pixels, across; /* of a block; blocks */
    int64_t stride;         /* of extended rows, in values */
} filter_judge;

typedef struct block {
    int64_t top, left, rows, pixels;
    double *inputs, *magnitudes, *between, *sums, *sum_magnitudes;
} block;

static void extend_row(const filter_judge *j, int64_t y, int64_t left, int64_t pixels, double *to) {
    const filter_trial *t = j->trial;
    const int64_t row = border_source(y, t->src.rows, t->border_y);
    for (int64_t x = left; x < left + pixels;) {
        cvp_piece piece = {.row = row, .col = border_source(x, t->src.cols, t->border_x), .pixels = 1};
        if (row < 0 || piece.col < 0) {
            memcpy(to, j->constant, (size_t)t->src.channels * sizeof *to);
        } else {
            piece.pixels = piece.col == x ? cvp_min(left + pixels, t->src.cols) - x : 1;
            read_piece(&t->src, piece, to);
        }
        x += piece.pixels, to += piece.pixels * t->src.channels;
    }
}

CVP_HOT static void apply(const filter_judge *j, const filter_pass *pass, const double *taps, const double *from,
                          int64_t count, double *restrict to) {
    const int64_t channels = j->trial->src.channels;
    for (int64_t first = 0; first < count; first += CHUNK) {
        double sums[CHUNK] = {0};
        const double *tap = taps;
        for (int32_t y = 0; y < pass->height; y++) {
            for (int32_t x = 0; x < pass->width; x++, tap++) {
                const double *values = from + first + y * j->stride + x * channels;
#pragma omp simd
                for (int32_t i = 0; i < CHUNK; i++)
                    sums[i] += *tap * values[i];
            }
        }
        memcpy(to + first, sums, sizeof sums);
    }
}

CVP_HOT static void take_magnitudes(const double *from, int64_t count, double *restrict to) {
    for (int64_t i = 0; i < count; i++)
        to[i] = fabs(from[i]);
}

static void work_out(const filter_judge *j, const block *b) {
    const filter_trial *t = j->trial;
    const filter_pass *first = &j->model.passes[0], *second = &j->model.passes[1];
    const int64_t top = b->top - (t->anchor_y == -1 ? t->height / 2 : t->anchor_y);
    const int64_t left = b->left - (t->anchor_x == -1 ? t->width / 2 : t->anchor_x);
    const int64_t rows = b->rows + t->height - 1, between = (b->rows + second->height - 1) * j->stride;
    for (int64_t y = 0; y < rows; y++)
        extend_row(j, top + y, left, b->pixels + t->width - 1, b->inputs + y * j->stride);
    take_magnitudes(b->inputs, rows * j->stride, b->magnitudes);
    apply(j, first, first->taps, b->inputs, between, b->between);
    apply(j, second, second->taps, b->between, b->rows * j->stride, b->sums);
    apply(j, first, first->magnitudes, b->magnitudes, between, b->between);
    apply(j, second, second->magnitudes, b->between, b->rows * j->stride, b->sum_magnitudes);
}

static inline double bound_of(const filter_model *m, double magnitude) {
    const double share = magnitude < m->exact_below ? m->exact_share : m->rounded_share;
    return share * magnitude + (share > 0 ? m->underflow : 0);
}

/* Whether a window frees its output: if its finite terms may overflow f32, in either pass, to infinity or NaN; and
 * under `portable` if a tap of 0 meets a value that is not finite, or NaN meets an integer output. */
static bool is_freed(const filter_judge *j, const double *window, double truth, double got) {
    const filter_trial *t = j->trial;
    const filter_pass *first = &j->model.passes[0], *second = &j->model.passes[1];
    bool is_skippable = isnan(truth) && t->got.type != CVP_F32;
    double total = 0, largest = 0;
    for (int32_t k = 0; k < second->height; k++) {
        double sum = 0;
        for (int32_t i = 0; i < first->width * first->height; i++) {
            const double value =
                window[(k + i / first->width) * j->stride + (int64_t)(i % first->width) * t->src.channels];
            sum += isfinite(value * first->taps[i]) ? fabs(value * first->taps[i]) : 0;
            is_skippable |= !isfinite(value) && first->taps[i] * second->taps[k] == 0;
        }
        total += sum * second->magnitudes[k];
        largest = fmax(largest, sum);
    }
    const bool shows_overflow = t->got.type != CVP_F32 || isnan(got) || (isinf(got) && isfinite(truth));
    return (fmax(total, largest) >= j->model.overflows_from && shows_overflow) ||
           (is_skippable && t->rules == PROFILE_PORTABLE);
}

static void judge_value(const filter_judge *j, const block *b, cvp_piece piece, int64_t index, double got, finding *f) {
    const cvp_mat *mat = &j->trial->got;
    const int64_t at = (piece.row - b->top) * j->stride + index;
    const double truth = b->sums[at] / j->model.count, nearest = round_value(mat->type, truth);
    const double bound = isfinite(truth) ? bound_of(&j->model, b->sum_magnitudes[at]) : 0;
    if (isnan(nearest) ? isnan(got) : bounded_admits(bounded_within(truth, bound), mat->type, got))
        return;
    if (tolerates(mat->type, got, truth, bound, b->sum_magnitudes[at] / j->model.count, f))
        return;
    if (!is_freed(j, b->inputs + at, truth, got))
        finding_object(f, fabs(got - truth), bound, "%s: is %.9g, and must be %.9g, the nearest to %.12g",
                       place_of("dst", mat, piece, index).text, got, nearest, truth);
}

/* Most values are the rounded truth, or lie well within their bound. */
static void judge_row(const filter_judge *j, const block *b, int64_t y, finding *f) {
    const cvp_piece piece = {.row = b->top + y, .col = b->left, .pixels = b->pixels};
    const double *sums = b->sums + y * j->stride, *magnitudes = b->sum_magnitudes + y * j->stride;
    double got[BLOCK_VALUES], truths[BLOCK_VALUES], nearest[BLOCK_VALUES];
    const int64_t count = read_piece(&j->trial->got, piece, got);
    for (int64_t i = 0; i < count; i++)
        nearest[i] = truths[i] = sums[i] / j->model.count;
    round_values(j->trial->got.type, nearest, count);
    if (memcmp(got, nearest, (size_t)count * sizeof *got) == 0)
        return;
    for (int64_t i = 0; i < count && !f->wrong; i++) {
        const double error = fabs(got[i] - truths[i]), bound = bound_of(&j->model, magnitudes[i]);
        if (error < bound) {
            if (error * f->bound >= f->error * bound)
                finding_note(f, error, bound);
        } else if (got[i] != nearest[i]) {
            judge_value(j, b, piece, i, got[i], f);
        }
    }
}

static void judge_blocks(const void *context, int64_t begin, int64_t end, finding *f) {
    const filter_judge *j = context;
    const cvp_mat *src = &j->trial->src;
    /* A last chunk and a last window read past the rows. */
    const int64_t size = (cvp_min(BLOCK_ROWS, src->rows) + j->trial->height) * j->stride + CHUNK;
    double *memory = allocate(5 * size, sizeof *memory);
    block b = {.inputs = memory,
               .magnitudes = memory + size,
               .between = memory + 2 * size,
               .sums = memory + 3 * size,
               .sum_magnitudes = memory + 4 * size};
    for (int64_t index = begin; index < end && !f->wrong; index++) {
        b.top = index / j->across * BLOCK_ROWS, b.left = index % j->across * j->pixels;
        b.rows = cvp_min(BLOCK_ROWS, src->rows - b.top), b.pixels = cvp_min(j->pixels, src->cols - b.left);
        work_out(j, &b);
        for (int64_t y = 0; y < b.rows && !f->wrong; y++)
            judge_row(j, &b, y, f);
    }
    free(memory);
}

void judge_filter(const filter_trial *trial, finding *f) {
    const cvp_mat *src = &trial->src;
    if (cvp_is_empty(src))
        return;
    filter_judge j = {.trial = trial, .pixels = cvp_min(BLOCK_VALUES / src->channels, src->cols)};
    j.across = cvp_ceil_div(src->cols, j.pixels);
    j.stride = (j.pixels + trial->width - 1) * src->channels;
    for (int32_t channel = 0; channel < 4; channel++)
        j.constant[channel] = round_value(src->type, trial->border_value[channel]);
    model_filter(trial, j.constant, &j.model);
    const double steps = (double)src->rows * (double)src->cols * src->channels * trial->width;
    judge_in_parts(judge_blocks, &j, j.across * cvp_ceil_div(src->rows, BLOCK_ROWS), steps, f);
}
