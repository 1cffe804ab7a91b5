/* remap and warp, in f64. */
#include <math.h>
#include <string.h>

#include "core/base/pieces.h"
#include "core/base/types.h"
#include "core/contracts/remap.h"
#include "ref_cpu/border.h"
#include "ref_cpu/sampling.h"

enum { MOST_TAPS = 4 };

/* The rows, or the columns, that a position draws on. */
typedef struct taps {
    int64_t index[MOST_TAPS]; /* -1 for the constant */
    double weight[MOST_TAPS];
} taps;

/* A whole number as one that the border rule treats alike, and that fits an index. */
static inline int64_t brought_near(double whole, int64_t length, cvp_border border) {
    const double far = 0x1p60;
    if (fabs(whole) < far)
        return (int64_t)whole;
    if (border == CVP_BORDER_CONSTANT || border == CVP_BORDER_REPLICATE || length == 1)
        return (int64_t)copysign(far, whole);
    return (int64_t)fmod(whole, 2 * (double)(length - (border == CVP_BORDER_REFLECT101)));
}

/* False if the position has no tap in the image. */
static inline bool find_taps(double position, int64_t length, cvp_border border, int32_t count, taps *found) {
    if (isnan(position) || (isinf(position) && border != CVP_BORDER_REPLICATE))
        return false;
    const double whole = count == 1 ? rint(position) : floor(position);
    const double fraction = isinf(position) ? 0 : position - whole;
    const int64_t origin = brought_near(whole, length, border);
    bool touches_image = false;
    for (int32_t i = 0; i < count; i++) {
        const int32_t step = i - (count - 1) / 2;
        const double distance = fabs(step - fraction);
        found->index[i] = cvp_ref_border_index(origin + step, length, border);
        found->weight[i] = count == 1 ? 1 : count == 2 ? 1 - distance : cubic_weight(distance);
        touches_image |= found->index[i] >= 0;
    }
    return touches_image;
}

static inline double tap_value(const cvp_remap_args *call, int64_t row, int64_t col, int32_t channel) {
    if (row < 0 || col < 0)
        return call->border_value[channel];
    return value_in_row(cvp_row(&call->src, row), call->src.type, col * call->src.channels + channel);
}

static inline void sample(const cvp_remap_args *call, double x, double y, int32_t count, double *pixel) {
    taps cols, rows;
    if (!find_taps(x, call->src.cols, call->border, count, &cols) ||
        !find_taps(y, call->src.rows, call->border, count, &rows)) {
        memcpy(pixel, call->border_value, (size_t)call->src.channels * sizeof *pixel);
        return;
    }
    for (int32_t channel = 0; channel < call->src.channels; channel++) {
        double sum = -0.0; /* so that a lone -0 keeps its sign */
        for (int32_t i = 0; i < count; i++)
            for (int32_t j = 0; j < count; j++)
                sum += rows.weight[i] * cols.weight[j] * tap_value(call, rows.index[i], cols.index[j], channel);
        pixel[channel] = sum;
    }
}

/* Does not read the call's maps. */
static void sample_piece(const cvp_remap_args *call, cvp_piece piece, const double *x, const double *y) {
    const int32_t channels = call->src.channels;
    double values[CVP_PIECE_VALUES];
    /* A constant count of taps lets the compiler unroll their loops. */
    for (int64_t i = 0; i < piece.pixels; i++) {
        if (call->interpolation == CVP_INTERPOLATION_NEAREST)
            sample(call, x[i], y[i], 1, &values[i * channels]);
        else if (call->interpolation == CVP_INTERPOLATION_LINEAR)
            sample(call, x[i], y[i], 2, &values[i * channels]);
        else
            sample(call, x[i], y[i], MOST_TAPS, &values[i * channels]);
    }
    cvp_traits_of(call->dst.type)->store(values, piece.pixels * channels, cvp_piece_of(&call->dst, piece));
}

static void remap_piece(const cvp_remap_args *call, cvp_piece piece) {
    double x[CVP_PIECE_PIXELS], y[CVP_PIECE_PIXELS];
    cvp_traits_of(CVP_F32)->load(cvp_piece_of(&call->map_x, piece), piece.pixels, x);
    cvp_traits_of(CVP_F32)->load(cvp_piece_of(&call->map_y, piece), piece.pixels, y);
    sample_piece(call, piece, x, y);
}

cvp_status cvp_ref_remap(const cvp_remap_args *args) {
    cvp_remap_args call;
    CVP_TRY(cvp_validate_remap(args, CVP_HOST, &call));
    const int64_t pieces = cvp_piece_count(&call.dst);
#pragma omp parallel for if (pieces > CVP_PARALLEL_PIECES)
    for (int64_t i = 0; i < pieces; i++)
        remap_piece(&call, cvp_piece_at(&call.dst, i));
    return cvp_ok();
}

typedef struct transform {
    double m[3][3];
} transform;

static bool invert(transform *t) {
    const transform given = *t;
    double determinant = 0, magnitude = 0;
    for (int32_t row = 0; row < 3; row++)
        for (int32_t col = 0; col < 3; col++) {
            const double *next = given.m[(row + 1) % 3], *last = given.m[(row + 2) % 3];
            const double plus = next[(col + 1) % 3] * last[(col + 2) % 3];
            const double minus = next[(col + 2) % 3] * last[(col + 1) % 3];
            t->m[col][row] = plus - minus;
            if (row == 0) {
                determinant += given.m[0][col] * (plus - minus);
                magnitude += fabs(given.m[0][col]) * (fabs(plus) + fabs(minus));
            }
        }
    for (int32_t i = 0; i < 9; i++)
        t->m[i / 3][i % 3] /= determinant;
    return fabs(determinant) > CVP_SINGULAR_SHARE * magnitude;
}

/* From `dst` to `src`. Where there is none, every position is NaN. */
static transform backward_of(const cvp_warp_args *call) {
    transform t = {.m[2][2] = 1};
    for (int64_t row = 0; row < call->matrix.rows; row++)
        cvp_traits_of(call->matrix.type)->load(cvp_row(&call->matrix, row), 3, t.m[row]);
    bool exists = true;
    for (int32_t i = 0; i < 9; i++)
        exists &= isfinite(t.m[i / 3][i % 3]) != 0;
    if (!exists || (!call->inverse && !invert(&t)))
        t.m[2][2] = (double)NAN;
    return t;
}

static void warp_piece(const cvp_remap_args *sampling, const transform *t, cvp_piece piece) {
    double x[CVP_PIECE_PIXELS], y[CVP_PIECE_PIXELS];
    for (int64_t i = 0; i < piece.pixels; i++) {
        double place[3];
        for (int32_t axis = 0; axis < 3; axis++)
            place[axis] = t->m[axis][0] * (double)(piece.col + i) + t->m[axis][1] * (double)piece.row + t->m[axis][2];
        x[i] = place[0] / place[2], y[i] = place[1] / place[2];
    }
    sample_piece(sampling, piece, x, y);
}

cvp_status cvp_ref_warp(const cvp_warp_args *args) {
    cvp_warp_args call;
    CVP_TRY(cvp_validate_warp(args, CVP_HOST, &call));
    cvp_remap_args sampling = {
        .interpolation = call.interpolation, .src = call.src, .dst = call.dst, .border = call.border};
    memcpy(sampling.border_value, call.border_value, sizeof call.border_value);
    const transform backward = backward_of(&call);
    const int64_t pieces = cvp_piece_count(&call.dst);
#pragma omp parallel for if (pieces > CVP_PARALLEL_PIECES)
    for (int64_t i = 0; i < pieces; i++)
        warp_piece(&sampling, &backward, cvp_piece_at(&call.dst, i));
    return cvp_ok();
}
