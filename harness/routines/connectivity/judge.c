#include "harness/routines/connectivity/judge.h"

#include <inttypes.h>
#include <math.h>

#include "harness/judges/parts.h"
#include "harness/judges/values.h"

/* Adds `bit` to the pixels of the piece that connect to the pixel `down` rows and `right` columns away. */
static void mark(const cvp_connectivity_mask_args *call, cvp_piece piece, const double *own, int32_t down,
                 int32_t right, uint8_t bit, uint8_t *bits) {
    const cvp_mat *src = &call->src;
    const int64_t from = cvp_max(piece.col + right, 0), to = cvp_min(piece.col + piece.pixels + right, src->cols);
    if (piece.row + down < 0 || piece.row + down == src->rows || from >= to)
        return;
    const int64_t skipped = from - right - piece.col;
    double gaps[CVP_PIECE_VALUES];
    const int64_t count = read_piece(src, (cvp_piece){piece.row + down, from, to - from}, gaps);
    for (int64_t i = 0; i < count; i++)
        gaps[i] = own[skipped * src->channels + i] - gaps[i];
    /* f64 has over twice the digits of f32, so rounding a difference twice is as rounding it once. */
    if (src->type == CVP_F32)
        round_values(CVP_F32, gaps, count);
    for (int64_t pixel = 0; pixel < to - from; pixel++) {
        const double *gap = &gaps[pixel * src->channels];
        int32_t within = 0;
        for (int32_t channel = 0; channel < src->channels; channel++)
            within += (-gap[channel] <= call->lo[channel]) & (gap[channel] <= call->hi[channel]);
        bits[skipped + pixel] |= (uint8_t)(bit * (within == src->channels));
    }
}

static void judge_part(const void *context, int64_t begin, int64_t end, finding *f) {
    const cvp_connectivity_mask_args *call = context;
    double own[CVP_PIECE_VALUES];
    for (int64_t index = begin; index < end; index++) {
        const cvp_piece piece = cvp_piece_at(&call->dst, index);
        uint8_t wanted[CVP_PIECE_PIXELS] = {0};
        read_piece(&call->src, piece, own);
        mark(call, piece, own, -1, 0, CVP_CONNECTED_UP, wanted);
        mark(call, piece, own, 1, 0, CVP_CONNECTED_DOWN, wanted);
        mark(call, piece, own, 0, -1, CVP_CONNECTED_LEFT, wanted);
        mark(call, piece, own, 0, 1, CVP_CONNECTED_RIGHT, wanted);
        const uint8_t *got = cvp_piece_of(&call->dst, piece);
        for (int64_t i = 0; i < piece.pixels; i++)
            if (got[i] != wanted[i]) {
                finding_object(f, fabs((double)got[i] - wanted[i]), 0,
                               "dst: row %" PRId64 ", column %" PRId64
                               ": is %d, not %d (up 1, down 2, left 4, right 8)",
                               piece.row, piece.col + i, got[i], wanted[i]);
                return;
            }
    }
}

void judge_connectivity(const cvp_connectivity_mask_args *call, finding *f) {
    judge_pieces(judge_part, call, &call->src, f);
}
