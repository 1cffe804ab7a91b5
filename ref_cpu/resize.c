/* resize, in f64, with positions as ratios of whole numbers. */
#include "core/base/pieces.h"
#include "core/base/types.h"
#include "core/contracts/remap.h"
#include "ref_cpu/sampling.h"

/* The rows, or the columns, that a pixel draws on. Of more than four, all but the first and the last weigh the same. */
typedef struct footprint {
    int64_t first, count; /* before the edges are repeated */
    double weight[4];
} footprint;

static inline double weight_of(const footprint *f, int64_t tap) {
    if (f->count <= 4 || tap == 0)
        return f->weight[tap];
    return f->weight[tap == f->count - 1 ? 3 : 1];
}

/* Lengths are in 1 / `to` of a source pixel. */
static inline footprint covered_by(int64_t at, int64_t from, int64_t to) {
    const int64_t begin = at * from, end = begin + from, first = begin / to, last = (end - 1) / to;
    const double inner = (double)to / (double)from;
    footprint f = {first, last - first + 1, {inner, inner, inner, inner}};
    f.weight[cvp_min(f.count - 1, 3)] = (double)(end - last * to) / (double)from;
    f.weight[0] = (double)(cvp_min((first + 1) * to, end) - begin) / (double)from;
    return f;
}

static inline footprint footprint_of(int64_t at, int64_t from, int64_t to, cvp_interpolation interpolation) {
    if (interpolation == CVP_INTERPOLATION_AREA)
        return covered_by(at, from, to);
    /* The position plus 1, which is positive, times 2 x `to`. */
    const int64_t scaled = (2 * at + 1) * from + to, below = scaled / (2 * to) - 1;
    const double t = (double)(scaled % (2 * to)) / (double)(2 * to);
    if (interpolation == CVP_INTERPOLATION_LINEAR)
        return (footprint){below, 2, {1 - t, t}};
    return (footprint){below - 1, 4, {cubic_weight(1 + t), cubic_weight(t), cubic_weight(1 - t), cubic_weight(2 - t)}};
}

static inline int64_t clamped(int64_t at, int64_t length) {
    return cvp_min(cvp_max(at, 0), length - 1);
}

static inline void weigh(const cvp_mat *src, const footprint *rows, const footprint *cols, double *pixel) {
    for (int32_t channel = 0; channel < src->channels; channel++)
        pixel[channel] = 0;
    for (int64_t i = 0; i < rows->count; i++) {
        const void *row = cvp_row(src, clamped(rows->first + i, src->rows));
        for (int64_t j = 0; j < cols->count; j++) {
            const double weight = weight_of(rows, i) * weight_of(cols, j);
            const int64_t start = clamped(cols->first + j, src->cols) * src->channels;
            for (int32_t channel = 0; channel < src->channels; channel++)
                pixel[channel] += weight * value_in_row(row, src->type, start + channel);
        }
    }
}

static void pick_piece(const cvp_mat *src, const cvp_mat *dst, cvp_piece piece) {
    const int64_t bytes = (int64_t)src->channels * cvp_type_size(src->type);
    const uint8_t *from = cvp_row(src, piece.row * src->rows / dst->rows);
    uint8_t *to = (uint8_t *)cvp_row(dst, piece.row) + piece.col * bytes;
    for (int64_t col = piece.col; col < piece.col + piece.pixels; col++) {
        const uint8_t *pixel = from + col * src->cols / dst->cols * bytes;
        for (int64_t i = 0; i < bytes; i++)
            *to++ = pixel[i];
    }
}

static void weigh_piece(const cvp_resize_args *call, cvp_piece piece) {
    const cvp_mat *src = &call->src, *dst = &call->dst;
    const footprint rows = footprint_of(piece.row, src->rows, dst->rows, call->interpolation);
    double values[CVP_PIECE_VALUES];
    for (int64_t i = 0; i < piece.pixels; i++) {
        const footprint cols = footprint_of(piece.col + i, src->cols, dst->cols, call->interpolation);
        weigh(src, &rows, &cols, &values[i * src->channels]);
    }
    cvp_traits_of(dst->type)->store(values, piece.pixels * dst->channels, cvp_piece_of(dst, piece));
}

cvp_status cvp_ref_resize(const cvp_resize_args *args) {
    cvp_resize_args call;
    CVP_TRY(cvp_validate_resize(args, CVP_HOST, &call));
    const int64_t pieces = cvp_piece_count(&call.dst);
#pragma omp parallel for if (pieces > CVP_PARALLEL_PIECES)
    for (int64_t i = 0; i < pieces; i++) {
        if (call.interpolation == CVP_INTERPOLATION_NEAREST)
            pick_piece(&call.src, &call.dst, cvp_piece_at(&call.dst, i));
        else
            weigh_piece(&call, cvp_piece_at(&call.dst, i));
    }
    return cvp_ok();
}
