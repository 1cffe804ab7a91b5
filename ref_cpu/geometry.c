/* The references of transpose and flip. */
#include <string.h>

#include "core/base/pieces.h"
#include "core/contracts/geometry.h"

enum { MOST_PIXEL_BYTES = 32 };

static int64_t pixel_bytes(const cvp_mat *mat) {
    return (int64_t)mat->channels * cvp_type_size(mat->type);
}

static uint8_t *pixel_at(const cvp_mat *mat, int64_t row, int64_t col, int64_t size) {
    return (uint8_t *)cvp_row(mat, row) + col * size;
}

/* Single bytes are too many for a call each. */
static void copy_pixel(uint8_t *to, const uint8_t *from, int64_t size) {
    if (size == 1)
        *to = *from;
    else
        memmove(to, from, (size_t)size);
}

cvp_status cvp_ref_transpose(const cvp_transpose_args *args) {
    cvp_transpose_args call;
    CVP_TRY(cvp_validate_transpose(args, CVP_HOST, &call));
    const int64_t size = pixel_bytes(&call.src), rows = call.dst.rows, pieces = cvp_piece_count(&call.dst);
#pragma omp parallel for if (pieces > CVP_PARALLEL_PIECES)
    for (int64_t i = 0; i < pieces; i++) {
        /* Downwards first, so that consecutive pieces read the same cache lines. */
        const cvp_piece piece = cvp_piece_at(&call.dst, i % rows * (pieces / rows) + i / rows);
        for (int64_t col = piece.col; col < piece.col + piece.pixels; col++)
            copy_pixel(pixel_at(&call.dst, piece.row, col, size), pixel_at(&call.src, col, piece.row, size), size);
    }
    return cvp_ok();
}

/* The earlier pixel of each mirrored pair moves both, which also works in place. */
static void flip_piece(const cvp_flip_args *call, cvp_piece piece) {
    const int64_t size = pixel_bytes(&call->src), row = piece.row;
    const int64_t far_row = call->axis == CVP_FLIP_X ? row : call->src.rows - 1 - row;
    uint8_t kept[MOST_PIXEL_BYTES];
    for (int64_t col = piece.col; col < piece.col + piece.pixels && row <= far_row; col++) {
        const int64_t far_col = call->axis == CVP_FLIP_Y ? col : call->src.cols - 1 - col;
        if (row == far_row && col > far_col)
            return;
        copy_pixel(kept, pixel_at(&call->src, row, col, size), size);
        copy_pixel(pixel_at(&call->dst, row, col, size), pixel_at(&call->src, far_row, far_col, size), size);
        copy_pixel(pixel_at(&call->dst, far_row, far_col, size), kept, size);
    }
}

cvp_status cvp_ref_flip(const cvp_flip_args *args) {
    cvp_flip_args call;
    CVP_TRY(cvp_validate_flip(args, CVP_HOST, &call));
    const int64_t pieces = cvp_piece_count(&call.src);
#pragma omp parallel for schedule(static, CVP_PARALLEL_PIECES) if (pieces > CVP_PARALLEL_PIECES)
    for (int64_t i = 0; i < pieces; i++)
        flip_piece(&call, cvp_piece_at(&call.src, i));
    return cvp_ok();
}
