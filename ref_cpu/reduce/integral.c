/* The reference integral: running sums along the rows, then down the columns. */
#include <string.h>

#include "core/base/hot.h"
#include "core/contracts/reduce.h"

enum { STRIP_COLUMNS = 256, PARALLEL_PIXELS = 1 << 16 };

CVP_HOT static void sum_down(const cvp_mat *dst, int64_t first, int64_t end) {
    for (int64_t y = 1; y < dst->rows; y++) {
        const uint32_t *above = cvp_row(dst, y - 1);
        uint32_t *row = cvp_row(dst, y);
        for (int64_t x = first; x < end; x++)
            row[x] += above[x];
    }
}

cvp_status cvp_ref_integral(const cvp_integral_args *args) {
    cvp_integral_args call;
    CVP_TRY(cvp_validate_integral(args, CVP_HOST, &call));
    const cvp_mat *src = &call.src, *dst = &call.dst;
    memset(dst->data, 0, (size_t)cvp_row_bytes(dst));
#pragma omp parallel if (src->rows * src->cols > PARALLEL_PIXELS)
    {
#pragma omp for
        for (int64_t y = 0; y < src->rows; y++) {
            uint32_t *sums = cvp_row(dst, y + 1), sum = sums[0] = 0;
            const uint8_t *pixels = src->cols > 0 ? cvp_row(src, y) : NULL;
            for (int64_t x = 0; x < src->cols; x++)
                sums[x + 1] = sum += pixels[x];
        }
#pragma omp for
        for (int64_t first = 0; first < dst->cols; first += STRIP_COLUMNS)
            sum_down(dst, first, cvp_min(first + STRIP_COLUMNS, dst->cols));
    }
    return cvp_ok();
}
