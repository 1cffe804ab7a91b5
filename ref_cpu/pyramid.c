/* The references of the pyramid routines, in f64. */
#include <math.h>
#include <string.h>

#include "core/base/pieces.h"
#include "core/base/types.h"
#include "core/contracts/pyramid.h"

static void halve_piece(const cvp_mat *from, const cvp_mat *to, cvp_piece piece) {
    const cvp_traits *traits = cvp_traits_of(to->type);
    const int64_t channels = to->channels, count = piece.pixels * channels;
    double rows[2][2 * CVP_PIECE_VALUES], means[CVP_PIECE_VALUES];
    for (int32_t i = 0; i < 2; i++)
        traits->load(cvp_piece_of(from, (cvp_piece){2 * piece.row + i, 2 * piece.col, 0}), 2 * count, rows[i]);
    for (int64_t first = 0; first < count; first += channels)
        for (int64_t i = first; i < first + channels; i++) {
            const int64_t left = first + i, right = left + channels;
            const double sum = (rows[0][left] + rows[0][right]) + (rows[1][left] + rows[1][right]);
            means[i] = traits->is_float ? sum / 4 : floor((sum + 2) / 4);
        }
    traits->store(means, count, cvp_piece_of(to, piece));
}

cvp_status cvp_ref_pyramid_build(const cvp_pyramid_build_args *args) {
    cvp_pyramid_build_args call;
    CVP_TRY(cvp_validate_pyramid_build(args, CVP_HOST, &call));
    for (int32_t layer = 0; layer < call.count; layer++) {
        const cvp_mat *to = &call.layers[layer], *from = layer > 0 ? to - 1 : &call.src;
        const int64_t pieces = cvp_piece_count(to);
#pragma omp parallel for if (pieces > CVP_PARALLEL_PIECES)
        for (int64_t i = 0; i < pieces; i++)
            halve_piece(from, to, cvp_piece_at(to, i));
    }
    return cvp_ok();
}

/* Between two pixels, which are the same one if the position is whole. */
typedef struct position {
    int64_t near, far;
    double fraction;
} position;

static position position_of(int64_t index, int64_t from_side, int64_t to_side) {
    const int64_t steps = cvp_max(to_side - 1, 1), scaled = index * (from_side - 1);
    const int64_t whole = scaled / steps, rest = scaled % steps;
    return (position){whole, whole + (rest > 0), (double)rest / (double)steps};
}

static double mix(double near, double far, position at) {
    return at.near == at.far ? near : (1 - at.fraction) * near + at.fraction * far;
}

static void resize_piece(const cvp_mat *from, const cvp_mat *to, cvp_piece piece) {
    const cvp_traits *traits = cvp_traits_of(to->type);
    const int64_t channels = to->channels;
    const position y = position_of(piece.row, from->rows, to->rows);
    double values[CVP_PIECE_VALUES], upper[8], lower[8];
    for (int64_t pixel = 0; pixel < piece.pixels; pixel++) {
        const position x = position_of(piece.col + pixel, from->cols, to->cols);
        const int64_t far = (x.far - x.near) * channels;
        traits->load(cvp_piece_of(from, (cvp_piece){y.near, x.near, 0}), far + channels, upper);
        traits->load(cvp_piece_of(from, (cvp_piece){y.far, x.near, 0}), far + channels, lower);
        for (int64_t i = 0; i < channels; i++)
            values[pixel * channels + i] = mix(mix(upper[i], upper[far + i], x), mix(lower[i], lower[far + i], x), y);
    }
    traits->store(values, piece.pixels * channels, cvp_piece_of(to, piece));
}

cvp_status cvp_ref_pyramid_layer(const cvp_pyramid_layer_args *args) {
    cvp_pyramid_layer_args call;
    CVP_TRY(cvp_validate_pyramid_layer(args, CVP_HOST, &call));
    const cvp_mat *from = cvp_pyramid_source(&call), *to = &call.dst;
    const int64_t pieces = cvp_piece_count(to), pixel_bytes = (int64_t)to->channels * cvp_type_size(to->type);
#pragma omp parallel for if (pieces > CVP_PARALLEL_PIECES)
    for (int64_t i = 0; i < pieces; i++) {
        const cvp_piece piece = cvp_piece_at(to, i);
        if (from->rows == to->rows && from->cols == to->cols)
            memcpy(cvp_piece_of(to, piece), cvp_piece_of(from, piece), (size_t)(piece.pixels * pixel_bytes));
        else
            resize_piece(from, to, piece);
    }
    return cvp_ok();
}
