#include "gpu/dispatch/variants.h"
#include "gpu/resize/launch.h"

/* Halving takes only the number of threads, and other areas have one shape. */
static const cvp_remap_shape shapes[] = {{"resize-32x4", 32, 4}, {"resize-32x8", 32, 8}, {"resize-128x2", 128, 2}};

CVP_VARIANTS(resize, CVP_SHAPES(shapes));
