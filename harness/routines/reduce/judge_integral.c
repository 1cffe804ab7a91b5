#include "harness/routines/reduce/judge_integral.h"

#include <inttypes.h>
#include <math.h>

#include "core/base/view.h"
#include "harness/judges/parts.h"

/* Each row is held to the one above it, so the first fault in row order is the first wrong entry. */
static void judge_rows(const void *context, int64_t begin, int64_t end, finding *f) {
    const cvp_mat *src = context, *dst = src + 1;
    for (int64_t y = begin; y < end && !f->wrong; y++) {
        const uint32_t *row = cvp_row(dst, y), *above = y ? cvp_row(dst, y - 1) : NULL;
        const uint8_t *pixels = y && src->cols ? cvp_row(src, y - 1) : NULL;
        uint32_t run = 0;
        for (int64_t x = 0; x < dst->cols; x++) {
            run += pixels && x ? pixels[x - 1] : 0;
            const uint32_t wanted = above ? above[x] + run : 0;
            if (row[x] != wanted) {
                finding_object(f, fabs((double)row[x] - wanted), 0,
                               "dst at row %" PRId64 ", column %" PRId64 " is %" PRIu32 ", and must be %" PRIu32, y, x,
                               row[x], wanted);
                break;
            }
        }
    }
}

void judge_integral(const cvp_mat *src, const cvp_mat *dst, finding *f) {
    const cvp_mat both[] = {*src, *dst};
    judge_in_parts(judge_rows, both, dst->rows, (double)dst->rows * (double)dst->cols, f);
}
