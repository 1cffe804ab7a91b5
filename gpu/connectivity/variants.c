#include "gpu/dispatch/variants.h"
#include "gpu/connectivity/launch.h"

static const cvp_connectivity_shape shapes[] = {
    {"connectivity-16x8", 16, 8}, {"connectivity-32x4", 32, 4}, {"connectivity-128x2", 128, 2}};

CVP_VARIANTS(connectivity, CVP_SHAPES(shapes));
