/* What the references of remap, warp and resize share. */
#ifndef REF_CPU_SAMPLING_H
#define REF_CPU_SAMPLING_H

#include "cvparity/mat.h"

static inline double cubic_weight(double distance) {
    const double a = -0.75;
    return distance <= 1 ? ((a + 2) * distance - (a + 3)) * distance * distance + 1
                         : a * (distance - 1) * (distance - 2) * (distance - 2);
}

/* The type is u8, u16, s16 or f32. */
static inline double value_in_row(const void *values, cvp_type type, int64_t at) {
    switch (type) {
    case CVP_U8:
        return ((const uint8_t *)values)[at];
    case CVP_U16:
        return ((const uint16_t *)values)[at];
    case CVP_S16:
        return ((const int16_t *)values)[at];
    default:
        return (double)((const float *)values)[at];
    }
}

#endif
