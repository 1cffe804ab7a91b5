/* The reference template matching: every term of every window in f64, for a run of windows at a time. */
#include <math.h>

#include "core/base/hot.h"
#include "core/contracts/template.h"

enum { RUN = 256, PARALLEL_TERMS = 1 << 18 };

/* What is taken from one channel of each window: its first pixel, and then the mean of the rest. In two steps a
 * bright window keeps the digits of its deviations. */
typedef struct centres {
    double first[RUN], mean[RUN];
} centres;

typedef struct run_sums {
    double terms[RUN], window[RUN], templ;
} run_sums;

/* `count` windows of the template's size, side by side from (y, x) of `mat`. */
typedef struct run {
    const cvp_mat *mat;
    int64_t y, x, count, rows, cols;
    int32_t channel;
} run;

static void load_line(const run *r, int64_t row, double *line) {
    const void *values = cvp_row(r->mat, r->y + row);
    for (int64_t i = 0; i < r->count + r->cols - 1; i++) {
        const int64_t at = (r->x + i) * r->mat->channels + r->channel;
        line[i] = r->mat->type == CVP_U8 ? ((const uint8_t *)values)[at] : (double)((const float *)values)[at];
    }
}

CVP_HOT static void find_centres(const run *r, bool centred, double *line, centres *c) {
    for (int64_t i = 0; i < r->count; i++)
        c->first[i] = c->mean[i] = 0;
    for (int64_t row = 0; centred && row < r->rows; row++) {
        load_line(r, row, line);
        for (int64_t i = 0; row == 0 && i < r->count; i++)
            c->first[i] = line[i];
        for (int64_t col = 0; col < r->cols; col++)
            for (int64_t i = 0; i < r->count; i++)
                c->mean[i] += line[col + i] - c->first[i];
    }
    for (int64_t i = 0; i < r->count; i++)
        c->mean[i] /= (double)(r->rows * r->cols);
}

CVP_HOT static void add_channel(const run *windows, const run *templ, const centres *of_templ,
                                cvp_template_method method, run_sums *sums) {
    double line[RUN + CVP_TEMPLATE_MAX_SIDE] = {0}, weights[CVP_TEMPLATE_MAX_SIDE] = {0};
    centres c;
    find_centres(windows, method >= CVP_TEMPLATE_CCOEFF, line, &c);
    for (int64_t row = 0; row < templ->rows; row++) {
        load_line(windows, row, line);
        load_line(templ, row, weights);
        for (int64_t col = 0; col < templ->cols; col++) {
            const double weight = weights[col] - of_templ->first[0] - of_templ->mean[0];
            sums->templ += weight * weight;
            for (int64_t i = 0; i < windows->count; i++) {
                const double value = line[col + i] - c.first[i] - c.mean[i];
                sums->terms[i] +=
                    method <= CVP_TEMPLATE_SQDIFF_NORMED ? (value - weight) * (value - weight) : value * weight;
                sums->window[i] += value * value;
            }
        }
    }
}

static double score(cvp_template_method method, double terms, double window, double templ) {
    if (method == CVP_TEMPLATE_SQDIFF || method == CVP_TEMPLATE_CCORR)
        return terms;
    if (!isfinite(window + templ))
        return NAN;
    if (method == CVP_TEMPLATE_CCOEFF)
        return terms;
    if (method == CVP_TEMPLATE_CCOEFF_NORMED && templ == 0)
        return 1;
    if (window == 0 || templ == 0)
        return method == CVP_TEMPLATE_SQDIFF_NORMED;
    return fmax(-1, fmin(terms / sqrt(window * templ), 1));
}

cvp_status cvp_ref_match_template(const cvp_match_template_args *args) {
    cvp_match_template_args call;
    CVP_TRY(cvp_validate_match_template(args, CVP_HOST, &call));
    if (cvp_is_empty(&call.src))
        return cvp_ok();
    const int64_t rows = call.templ.rows, cols = call.templ.cols, runs = cvp_ceil_div(call.dst.cols, RUN);
    double line[CVP_TEMPLATE_MAX_SIDE] = {0};
    run templ[4];
    centres of_templ[4];
    for (int32_t channel = 0; channel < call.src.channels; channel++) {
        templ[channel] = (run){&call.templ, 0, 0, 1, rows, cols, channel};
        find_centres(&templ[channel], call.method >= CVP_TEMPLATE_CCOEFF, line, &of_templ[channel]);
    }
#pragma omp parallel for if (call.dst.rows * call.dst.cols > PARALLEL_TERMS / (rows * cols))
    for (int64_t item = 0; item < call.dst.rows * runs; item++) {
        const int64_t y = item / runs, x = item % runs * RUN, count = cvp_min(call.dst.cols - x, RUN);
        run_sums sums = {0};
        for (int32_t channel = 0; channel < call.src.channels; channel++)
            add_channel(&(run){&call.src, y, x, count, rows, cols, channel}, &templ[channel], &of_templ[channel],
                        call.method, &sums);
        float *scores = cvp_row(&call.dst, y);
        for (int64_t i = 0; i < count; i++)
            scores[x + i] = (float)score(call.method, sums.terms[i], sums.window[i], sums.templ);
    }
    return cvp_ok();
}
