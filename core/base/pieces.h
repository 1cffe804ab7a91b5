/* Cuts a matrix into short pieces of rows, so that host loops are parallel for any shape and can use small buffers. */
#ifndef CORE_BASE_PIECES_H
#define CORE_BASE_PIECES_H

#include "core/base/view.h"

enum { CVP_PIECE_PIXELS = 512, CVP_PIECE_VALUES = 4 * CVP_PIECE_PIXELS };

/* Fewer pieces than this are not worth waking threads for. */
enum { CVP_PARALLEL_PIECES = 64 };

typedef struct cvp_piece {
    int64_t row, col, pixels;
} cvp_piece;

static inline int64_t cvp_piece_count(const cvp_mat *mat) {
    return mat->rows * cvp_ceil_div(mat->cols, CVP_PIECE_PIXELS);
}

/* Pieces are numbered in row order. */
static inline cvp_piece cvp_piece_at(const cvp_mat *mat, int64_t index) {
    const int64_t per_row = cvp_ceil_div(mat->cols, CVP_PIECE_PIXELS), col = index % per_row * CVP_PIECE_PIXELS;
    return (cvp_piece){index / per_row, col, cvp_min(CVP_PIECE_PIXELS, mat->cols - col)};
}

/* The piece's first value in any view of that size, or NULL in a view that is not given. */
static inline void *cvp_piece_of(const cvp_mat *mat, cvp_piece piece) {
    return mat->data ? (uint8_t *)cvp_row(mat, piece.row) + piece.col * mat->channels * cvp_type_size(mat->type) : NULL;
}

#endif
