#include "gpu/dispatch/variants.h"
#include "gpu/remap/launch.h"

static const cvp_remap_shape shapes[] = {
    {"remap-32x4", 32, 4}, {"remap-32x8", 32, 8}, {"remap-16x8", 16, 8}, {"remap-128x2", 128, 2}};

CVP_VARIANTS(remap, CVP_SHAPES(shapes));
