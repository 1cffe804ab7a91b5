#include "gpu/dispatch/histogram_variants.h"

#include <string.h>

#include "gpu/dispatch/variants.h"

static const cvp_histogram_shape shapes[] = {{"histogram-1024x1", 1024, 1}, {"histogram-512x3", 512, 3}};

const char *cvp_histogram_variant(int32_t index) {
    return index >= 0 && index < CVP_COUNT(shapes) ? shapes[index].name : NULL;
}

const char *cvp_histogram_choose(const cvp_features *features, cvp_card card) {
    (void)features, (void)card;
    return shapes[0].name;
}

const cvp_histogram_shape *cvp_histogram_shape_named(const char *name) {
    for (const cvp_histogram_shape *shape = shapes; shape < shapes + CVP_COUNT(shapes); shape++)
        if (strcmp(shape->name, name) == 0)
            return shape;
    return NULL;
}
