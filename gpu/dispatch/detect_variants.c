#include "gpu/dispatch/detect_variants.h"

#include "gpu/dispatch/variants.h"

#include <string.h>

/* The first is the default. */
static const cvp_detect_shape shapes[] = {
    {"detect-32x256", 32, 256}, {"detect-32x128", 32, 128}, {"detect-16x128", 16, 128}};

const char *cvp_detect_variant(int32_t index) {
    return index >= 0 && index < CVP_COUNT(shapes) ? shapes[index].name : NULL;
}

const cvp_detect_shape *cvp_detect_shape_for(const char *name) {
    for (int32_t i = 0; i < CVP_COUNT(shapes); i++)
        if (strcmp(shapes[i].name, name) == 0)
            return &shapes[i];
    return NULL;
}
