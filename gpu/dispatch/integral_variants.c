#include "gpu/dispatch/integral_variants.h"

#include "gpu/dispatch/variants.h"

#include <string.h>

/* Below this, tall tiles are too few to fill a large device. */
#define MANY_PIXELS (INT64_C(1) << 24)

static const cvp_integral_shape shapes[] = {{"integral-16x128", 16, 128},
                                            {"integral-32x256", 32, 256},
                                            {"integral-16x256", 16, 256},
                                            {"integral-32x128", 32, 128}};

const char *cvp_integral_variant(int32_t index) {
    return index >= 0 && index < CVP_COUNT(shapes) ? shapes[index].name : NULL;
}

const cvp_integral_shape *cvp_integral_shape_for(const char *name, int64_t pixels) {
    if (!name[0])
        return &shapes[pixels >= MANY_PIXELS];
    for (int32_t i = 0; i < CVP_COUNT(shapes); i++)
        if (strcmp(shapes[i].name, name) == 0)
            return &shapes[i];
    return NULL;
}
