#include "gpu/dispatch/variants.h"
#include "gpu/histogram/job.h"

static const cvp_histogram_shape shapes[] = {{"histogram-1024x1", 1024, 1}, {"histogram-512x3", 512, 3}};

CVP_VARIANTS(histogram, CVP_SHAPES(shapes));
