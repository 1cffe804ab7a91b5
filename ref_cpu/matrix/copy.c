/* The references that move values without changing them. */
#include <string.h>

#include "core/base/pieces.h"
#include "core/base/types.h"
#include "core/contracts/matrix.h"

/* Inlined with a constant `size`, the copies become plain moves. */
static inline void copy_units(uint8_t *to, const uint8_t *from, const uint8_t *selected, int64_t count, int64_t size) {
    for (int64_t i = 0; i < count; i++)
        memmove(to + i * size, (selected[i] ? from : to) + i * size, (size_t)size);
}

static void copy_piece(const cvp_mat *dst, const cvp_mat *mask, cvp_piece piece, const uint8_t *from) {
    uint8_t *to = cvp_piece_of(dst, piece);
    const uint8_t *selected = cvp_piece_of(mask, piece);
    const int64_t bytes = piece.pixels * dst->channels * cvp_type_size(dst->type);
    if (!selected) {
        memmove(to, from, (size_t)bytes);
        return;
    }
    const int64_t count = piece.pixels * mask->channels, size = bytes / count;
    if (size == 1)
        copy_units(to, from, selected, count, 1);
    else if (size == 4)
        copy_units(to, from, selected, count, 4);
    else
        copy_units(to, from, selected, count, size);
}

/* From `src`, or if that is NULL from `pattern`, which is as long as any piece. */
static cvp_status copy_all(const cvp_mat *dst, const cvp_mat *mask, const cvp_mat *src, const void *pattern) {
    const int64_t pieces = cvp_piece_count(dst);
#pragma omp parallel for if (pieces > CVP_PARALLEL_PIECES)
    for (int64_t i = 0; i < pieces; i++) {
        const cvp_piece piece = cvp_piece_at(dst, i);
        copy_piece(dst, mask, piece, src ? cvp_piece_of(src, piece) : pattern);
    }
    return cvp_ok();
}

cvp_status cvp_ref_copy_to(const cvp_copy_to_args *args) {
    cvp_copy_to_args call;
    CVP_TRY(cvp_validate_copy_to(args, CVP_HOST, &call));
    return copy_all(&call.dst, &call.mask, &call.src, NULL);
}

cvp_status cvp_ref_set_to(const cvp_set_to_args *args) {
    cvp_set_to_args call;
    CVP_TRY(cvp_validate_set_to(args, CVP_HOST, &call));
    double values[CVP_PIECE_VALUES], pattern[CVP_PIECE_VALUES];
    for (int32_t i = 0; i < CVP_PIECE_VALUES; i++)
        values[i] = call.value[i % call.dst.channels];
    cvp_traits_of(call.dst.type)->store(values, CVP_PIECE_VALUES, pattern);
    return copy_all(&call.dst, &call.mask, NULL, pattern);
}

cvp_status cvp_ref_upload(const cvp_upload_args *args) {
    cvp_transfer_args call;
    CVP_TRY(cvp_validate_transfer(args, CVP_HOST, CVP_HOST, &call));
    return copy_all(&call.dst, &(cvp_mat){0}, &call.src, NULL);
}

cvp_status cvp_ref_download(const cvp_download_args *args) {
    return cvp_ref_upload(args);
}
