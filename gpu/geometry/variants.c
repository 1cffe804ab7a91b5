#include "gpu/dispatch/variants.h"
#include "gpu/geometry/launch.h"

static const cvp_transpose_shape transposes[] = {{"band-256", 256}, {"band-16", 16}, {"band-1", 1}};
static const cvp_flip_shape flips[] = {{"flip-2x128", 2, 128}, {"flip-4x256", 4, 256}, {"flip-4x32", 4, 32}};

CVP_VARIANTS(transpose, CVP_SHAPES(transposes));
CVP_VARIANTS(flip, CVP_SHAPES(flips));
