#include "gpu/dispatch/connectivity_variants.h"

#include <string.h>

#include "gpu/dispatch/variants.h"

static const cvp_connectivity_shape shapes[] = {
    {"connectivity-16x8", 16, 8}, {"connectivity-32x4", 32, 4}, {"connectivity-128x2", 128, 2}};

const char *cvp_connectivity_variant(int32_t index) {
    return index >= 0 && index < CVP_COUNT(shapes) ? shapes[index].name : NULL;
}

const char *cvp_connectivity_choose(const cvp_features *features, cvp_card card) {
    (void)features, (void)card;
    return shapes[0].name;
}

const cvp_connectivity_shape *cvp_connectivity_shape_named(const char *name) {
    for (int32_t i = 0; i < CVP_COUNT(shapes); i++)
        if (strcmp(shapes[i].name, name) == 0)
            return &shapes[i];
    return NULL;
}
