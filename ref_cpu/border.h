/* The reference's border rule. */
#ifndef REF_CPU_BORDER_H
#define REF_CPU_BORDER_H

#include <stdint.h>

#include "cvparity/border.h"

/* The index below `length` (1 or more) that stands for `at`, or -1 for the constant. */
static inline int64_t cvp_ref_border_index(int64_t at, int64_t length, cvp_border border) {
    if (at >= 0 && at < length)
        return at;
    if (border == CVP_BORDER_CONSTANT)
        return -1;
    if (border == CVP_BORDER_REPLICATE || length == 1)
        return at < 0 ? 0 : length - 1;
    const int64_t period = border == CVP_BORDER_WRAP      ? length
                           : border == CVP_BORDER_REFLECT ? 2 * length
                                                          : 2 * length - 2;
    const int64_t phase = (at % period + period) % period;
    if (phase < length)
        return phase;
    return border == CVP_BORDER_REFLECT ? period - 1 - phase : period - phase;
}

#endif
