#include "gpu/dispatch/variants.h"
#include "gpu/color/launch.h"

static const cvp_color_shape shapes[] = {{"stretches-128", 128}, {"stretches-256", 256}};

CVP_VARIANTS(color, CVP_SHAPES(shapes));
