#include "gpu/dispatch/surf_variants.h"

#include "gpu/dispatch/variants.h"

#include <string.h>

static const cvp_surf_shape shapes[] = {{"surf-32x256-0", "detect-32x256", 0},
                                        {"surf-32x256-1", "detect-32x256", 1},
                                        {"surf-32x128-2", "detect-32x128", 2},
                                        {"surf-16x128-1", "detect-16x128", 1}};

const char *cvp_surf_variant(int32_t index) {
    return index >= 0 && index < CVP_COUNT(shapes) ? shapes[index].name : NULL;
}

const cvp_surf_shape *cvp_surf_shape_for(const char *name) {
    for (int32_t i = 0; i < CVP_COUNT(shapes); i++)
        if (strcmp(shapes[i].name, name) == 0)
            return &shapes[i];
    return NULL;
}
