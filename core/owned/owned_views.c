/* Other views of an owned matrix's memory. */
#include <inttypes.h>

#include "core/owned/owned.h"

static cvp_status check_source(const cvp_owned *src) {
    if (!src)
        return cvp_fail(CVP_BAD_ARGUMENT, "src: is NULL");
    return cvp_is_given(&src->view) ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "src: has not been created");
}

static cvp_status check_range(const char *name, int64_t first, int64_t count, int64_t limit) {
    if (first >= 0 && count >= 0 && first <= limit && count <= limit - first)
        return cvp_ok();
    return cvp_fail(CVP_BAD_ARGUMENT, "%s: %" PRId64 " from %" PRId64 " on do not lie within the %" PRId64 " of src",
                    name, count, first, limit);
}

static int64_t count_values(const cvp_mat *view) {
    return view->rows * view->cols * view->channels;
}

cvp_status cvp_owned_sub_view(const cvp_owned *src, int64_t row, int64_t col, int64_t rows, int64_t cols,
                              cvp_owned *dst) {
    CVP_TRY(check_source(src));
    CVP_TRY(check_range("rows", row, rows, src->view.rows));
    CVP_TRY(check_range("cols", col, cols, src->view.cols));
    cvp_owned part = *src;
    part.view.rows = rows, part.view.cols = cols;
    part.place.row += row, part.place.col += col;
    if (cvp_is_empty(&part.view))
        part.view.data = NULL, part.storage = NULL;
    else
        part.view.data = (uint8_t *)cvp_row(&src->view, row) + col * part.view.channels * cvp_type_size(part.view.type);
    return cvp_owned_share(&part, dst);
}

cvp_status cvp_owned_reshape(const cvp_owned *src, int64_t rows, int64_t cols, int32_t channels, cvp_owned *dst) {
    CVP_TRY(check_source(src));
    const cvp_mat *old = &src->view;
    cvp_mat view = cvp_mat_view(old->data, rows, cols, channels, old->type, old->memory);
    CVP_TRY(cvp_check_shape("the new shape", &view));
    if (count_values(&view) != count_values(old))
        return cvp_fail(CVP_BAD_ARGUMENT, "the new shape: has %" PRId64 " values, and src has %" PRId64,
                        count_values(&view), count_values(old));
    if (rows == old->rows)
        view.pitch = old->pitch;
    else if (!cvp_is_empty(old) && old->rows > 1 && old->pitch != cvp_row_bytes(old))
        return cvp_fail(CVP_BAD_ARGUMENT, "rows: cannot change, because src has padding between its rows");
    const cvp_owned reshaped = {
        .view = view, .place = {.parent_rows = rows, .parent_cols = cols}, .storage = src->storage};
    return cvp_owned_share(&reshaped, dst);
}
