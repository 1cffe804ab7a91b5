#include "gpu/dispatch/remap_variants.h"

#include <string.h>

#include "gpu/dispatch/variants.h"

static const cvp_remap_shape shapes[] = {
    {"remap-32x4", 32, 4}, {"remap-32x8", 32, 8}, {"remap-16x8", 16, 8}, {"remap-128x2", 128, 2}};

const char *cvp_remap_variant(int32_t index) {
    return index >= 0 && index < CVP_COUNT(shapes) ? shapes[index].name : NULL;
}

const char *cvp_remap_choose(const cvp_features *features, cvp_card card) {
    (void)features, (void)card;
    return shapes[0].name;
}

const cvp_remap_shape *cvp_remap_shape_named(const char *name) {
    for (int32_t i = 0; i < CVP_COUNT(shapes); i++)
        if (strcmp(shapes[i].name, name) == 0)
            return &shapes[i];
    return NULL;
}
