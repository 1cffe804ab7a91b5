#include "harness/formats/vecs.h"

#include <inttypes.h>

#include "core/base/types.h"
#include "harness/base/memory.h"
#include "harness/formats/stream.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are read as they lie in memory");

cvp_status vecs_read_stream(FILE *file, cvp_type type, cvp_mat *mat) {
    *mat = (cvp_mat){0};
    const int64_t bytes = stream_bytes_left(file);
    int32_t cols = 0;
    if (fread(&cols, sizeof cols, 1, file) != 1)
        return cvp_fail(CVP_BAD_ARGUMENT, "it is %s", bytes == 0 ? "empty" : "cut short");
    const int64_t record = (int64_t)sizeof cols + (int64_t)cols * cvp_type_size(type);
    if (cols < 1 || record > bytes)
        return cvp_fail(CVP_BAD_ARGUMENT, "its first row claims %d values of %s, and it holds %" PRId64 " bytes", cols,
                        cvp_type_name(type), bytes);
    if (bytes % record != 0)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "its %" PRId64 " bytes are %" PRId64 " rows of %d %s and %" PRId64
                        " bytes more; it is cut short, or holds another type than its name says",
                        bytes, bytes / record, cols, cvp_type_name(type), bytes % record);

    CVP_TRY(host_matrix("the array", cvp_mat_view(NULL, bytes / record, cols, 1, type, CVP_HOST), mat));
    for (int64_t row = 0; row < mat->rows; row++) {
        int32_t length = cols;
        if ((row > 0 && fread(&length, sizeof length, 1, file) != 1) ||
            fread(cvp_row(mat, row), (size_t)cvp_row_bytes(mat), 1, file) != 1)
            return cvp_fail(CVP_BAD_ARGUMENT, "it is cut short");
        if (length != cols)
            return cvp_fail(CVP_BAD_ARGUMENT, "row %" PRId64 " claims %d values, and row 0 has %d of %s", row, length,
                            cols, cvp_type_name(type));
    }
    return cvp_ok();
}
