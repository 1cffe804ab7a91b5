/* The bytes that set_to writes. */
#ifndef GPU_MATRIX_PATTERN_H
#define GPU_MATRIX_PATTERN_H

#include "core/base/base.h"
#include "cvparity/mat.h"

/* A group of 16 bytes may start at any channel of a pixel of up to 32. */
enum { CVP_PATTERN_WORDS = 12 };

/* One pixel, repeated. */
typedef struct cvp_fill_pattern {
    uint32_t words[CVP_PATTERN_WORDS];
} cvp_fill_pattern;

CVP_INTERNAL cvp_fill_pattern cvp_pattern_of(const double *values, int32_t channels, cvp_type depth);

CVP_INTERNAL bool cvp_pattern_is_one_byte(const cvp_fill_pattern *pattern);

#endif
