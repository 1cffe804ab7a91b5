/* The judges' border rule, worked out apart from every backend's: by counting the copies of the image that lie between
 * a place and the edge. */
#ifndef HARNESS_JUDGES_BORDER_H
#define HARNESS_JUDGES_BORDER_H

#include <stdbool.h>
#include <stdint.h>

#include "cvparity/border.h"

/* The index below `length` (1 or more) that stands for `at`, or -1 for the constant. */
static inline int64_t border_source(int64_t at, int64_t length, cvp_border border) {
    if (at >= 0 && at < length)
        return at;
    if (border == CVP_BORDER_CONSTANT)
        return -1;
    const bool is_before = at < 0;
    if (border == CVP_BORDER_REPLICATE || length == 1)
        return is_before ? 0 : length - 1;
    const int64_t beyond = is_before ? -1 - at : at - length, skipped = border == CVP_BORDER_REFLECT101;
    const int64_t copy = beyond / (length - skipped), inward = beyond % (length - skipped) + skipped;
    const bool from_near_edge = border != CVP_BORDER_WRAP && copy % 2 == 0;
    return is_before == from_near_edge ? inward : length - 1 - inward;
}

#endif
