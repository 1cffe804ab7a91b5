/* The border rule of every kernel. */
#ifndef GPU_COMMON_BORDER_CUH
#define GPU_COMMON_BORDER_CUH

#include <stdint.h>

#include "cvparity/border.h"

namespace cvp {

/* Out of line, since a division is long and only places over an image's length away need one. */
template <typename Index>
__device__ __noinline__ Index far_remainder(Index distance, Index period) {
    return distance % period;
}

/* The index below `length` (1 or more) that stands for `at`, or -1 for the constant. Index is int32_t or int64_t, and
 * holds 2 x length. */
template <typename Index>
__device__ Index border_index(Index at, Index length, cvp_border border) {
    if (at >= 0 && at < length)
        return at;
    if (border == CVP_BORDER_CONSTANT)
        return -1;
    if (border == CVP_BORDER_REPLICATE || length == 1)
        return at < 0 ? 0 : length - 1;
    /* Mirror a place before the image to one after its start, then reduce that to a period. */
    const bool wraps = border == CVP_BORDER_WRAP;
    const Index skipped = border == CVP_BORDER_REFLECT101, period = wraps ? length : 2 * (length - skipped);
    Index phase = at < 0 ? ~at : at;
    if (phase >= period)
        phase = phase - period < period ? phase - period : far_remainder(phase, period);
    if (wraps)
        return at < 0 ? length - 1 - phase : phase;
    phase += at < 0 ? skipped : 0;
    return phase < length ? phase : period - 1 + skipped - phase;
}

} // namespace cvp

#endif
