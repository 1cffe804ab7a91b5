#ifndef GPU_RESIZE_STEPS_CUH
#define GPU_RESIZE_STEPS_CUH

#include "gpu/resize/launch.h"

namespace cvp {

/* The length of so many half steps, with 32 binary places. */
__device__ inline int64_t length_of(cvp_half_step step, uint32_t halves) {
    return static_cast<int64_t>(halves * step.high + __umulhi(halves, step.low));
}

} // namespace cvp

#endif
