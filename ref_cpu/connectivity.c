/* connectivity_mask, a direction at a time. */
#include <string.h>

#include "core/base/pieces.h"
#include "core/base/types.h"
#include "core/contracts/connectivity.h"

typedef struct direction {
    int32_t down, right;
    uint8_t bit;
} direction;

static const direction directions[] = {
    {-1, 0, CVP_CONNECTED_UP}, {1, 0, CVP_CONNECTED_DOWN}, {0, -1, CVP_CONNECTED_LEFT}, {0, 1, CVP_CONNECTED_RIGHT}};

static inline bool are_close(const cvp_connectivity_mask_args *call, const double *pixel, const double *neighbour) {
    bool close = true;
    for (int32_t channel = 0; channel < call->src.channels; channel++) {
        const double difference = call->src.type == CVP_F32
                                      ? (double)((float)pixel[channel] - (float)neighbour[channel])
                                      : pixel[channel] - neighbour[channel];
        close &= (difference >= -call->lo[channel]) & (difference <= call->hi[channel]);
    }
    return close;
}

static void connect_piece(const cvp_connectivity_mask_args *call, cvp_piece piece) {
    const cvp_mat *src = &call->src;
    const cvp_traits *traits = cvp_traits_of(src->type);
    double pixels[CVP_PIECE_VALUES], neighbours[CVP_PIECE_VALUES];
    uint8_t bits[CVP_PIECE_PIXELS] = {0};
    traits->load(cvp_piece_of(src, piece), piece.pixels * src->channels, pixels);
    for (const direction *to = directions; to < directions + CVP_COUNT(directions); to++) {
        const int64_t row = piece.row + to->down, col = piece.col + to->right;
        const int64_t first = col < 0, end = cvp_min(piece.pixels, src->cols - col);
        if (row < 0 || row >= src->rows || first >= end)
            continue;
        const cvp_piece beside = {row, col + first, end - first};
        traits->load(cvp_piece_of(src, beside), beside.pixels * src->channels, neighbours);
        for (int64_t i = first; i < end; i++)
            bits[i] |= (uint8_t)(to->bit *
                                 are_close(call, &pixels[i * src->channels], &neighbours[(i - first) * src->channels]));
    }
    memcpy(cvp_piece_of(&call->dst, piece), bits, (size_t)piece.pixels);
}

cvp_status cvp_ref_connectivity_mask(const cvp_connectivity_mask_args *args) {
    cvp_connectivity_mask_args call;
    CVP_TRY(cvp_validate_connectivity_mask(args, CVP_HOST, &call));
    const int64_t pieces = cvp_piece_count(&call.dst);
#pragma omp parallel for if (pieces > CVP_PARALLEL_PIECES)
    for (int64_t i = 0; i < pieces; i++)
        connect_piece(&call, cvp_piece_at(&call.dst, i));
    return cvp_ok();
}
