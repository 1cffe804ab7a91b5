/* remap, in f64. */
#include <math.h>
#include <string.h>

#include "core/base/pieces.h"
#include "core/base/types.h"
#include "core/contracts/remap.h"
#include "ref_cpu/border.h"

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

static inline double cubic_weight(double distance) {
    const double a = -0.75;
    return distance <= 1 ? ((a + 2) * distance - (a + 3)) * distance * distance + 1
                         : a * (distance - 1) * (distance - 2) * (distance - 2);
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
    const void *values = cvp_row(&call->src, row);
    const int64_t at = col * call->src.channels + channel;
    switch (call->src.type) {
    case CVP_U8:
        return ((const uint8_t *)values)[at];
    case CVP_U16:
        return ((const uint16_t *)values)[at];
    case CVP_S16:
        return ((const int16_t *)values)[at];
    default:
        return (double)((const float *)values)[at];
    }
}

static inline void sample(const cvp_remap_args *call, float x, float y, int32_t count, double *pixel) {
    taps cols, rows;
    if (!find_taps((double)x, call->src.cols, call->border, count, &cols) ||
        !find_taps((double)y, call->src.rows, call->border, count, &rows)) {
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

static void remap_piece(const cvp_remap_args *call, cvp_piece piece) {
    const float *x = cvp_piece_of(&call->map_x, piece), *y = cvp_piece_of(&call->map_y, piece);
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

cvp_status cvp_ref_remap(const cvp_remap_args *args) {
    cvp_remap_args call;
    CVP_TRY(cvp_validate_remap(args, CVP_HOST, &call));
    const int64_t pieces = cvp_piece_count(&call.dst);
#pragma omp parallel for if (pieces > CVP_PARALLEL_PIECES)
    for (int64_t i = 0; i < pieces; i++)
        remap_piece(&call, cvp_piece_at(&call.dst, i));
    return cvp_ok();
}
