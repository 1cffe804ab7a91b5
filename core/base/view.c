#include "core/base/view.h"

cvp_mat cvp_mat_view(void *data, int64_t rows, int64_t cols, int32_t channels, cvp_type type, cvp_memory memory) {
    cvp_mat view = {.data = data, .rows = rows, .cols = cols, .channels = channels, .type = type, .memory = memory};
    /* Unsigned, so that an absurd size reaches validation and not undefined behaviour. */
    view.pitch = (int64_t)((uint64_t)cols * (uint64_t)channels * (uint64_t)cvp_type_size(type));
    return view;
}

/* Whether `length` bytes that start `offset` bytes after the view's first touch one of its rows. */
static bool touches(const cvp_mat *view, int64_t offset, int64_t length) {
    const int64_t width = cvp_row_bytes(view);
    if (offset < width)
        return offset + length > 0;
    if (view->rows == 1)
        return false;
    const int64_t first_ending_later = (offset - width) / view->pitch + 1;
    return first_ending_later < view->rows && first_ending_later * view->pitch < offset + length;
}

bool cvp_overlap(const cvp_mat *a, const cvp_mat *b) {
    if (cvp_is_empty(a) || cvp_is_empty(b) || a->memory != b->memory)
        return false;
    const cvp_mat *early = (uintptr_t)a->data <= (uintptr_t)b->data ? a : b;
    const cvp_mat *late = early == a ? b : a;
    const uintptr_t gap = (uintptr_t)late->data - (uintptr_t)early->data;
    if (gap >= (uintptr_t)cvp_span_bytes(early))
        return false;

    /* With equal pitches every row lies as the first does. */
    const int64_t rows = early->pitch == late->pitch ? 1 : late->rows;
    for (int64_t row = 0; row < rows; row++)
        if (touches(early, (int64_t)gap + row * late->pitch, cvp_row_bytes(late)))
            return true;
    return false;
}
