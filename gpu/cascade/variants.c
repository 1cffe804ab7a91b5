#include "gpu/cascade/variants.h"

#include "gpu/dispatch/variants.h"

static const cvp_cascade_tuning tunings[] = {{"cascade-32-few128", 32, 128},
                                             {"cascade-32-few48", 32, 48},
                                             {"cascade-16-few32", 16, 32},
                                             {"cascade-32-few20", 32, 20}};

CVP_VARIANTS(cascade, CVP_SHAPES(tunings));
