/* The launch shapes of the element-wise kernel, for the families that are built on it. */
#ifndef GPU_COMMON_VARIANTS_H
#define GPU_COMMON_VARIANTS_H

#include "gpu/common/map_plan.h"
#include "gpu/dispatch/variants.h"

enum { CVP_MAP_SMALL, CVP_MAP_MEDIUM, CVP_MAP_LARGE, CVP_MAP_NARROW };

extern const cvp_map_shape cvp_map_shapes[6];

/* `bytes` are those of the widest operand. */
const cvp_map_shape *cvp_map_default(int64_t bytes, cvp_card card);

#endif
