#include "gpu/dispatch/geometry_variants.h"

#include <string.h>

#include "gpu/dispatch/variants.h"

/* The first of each list is the default. */
static const struct {
    const char *name;
    int32_t tiles;
} bands[] = {{"band-256", 256}, {"band-16", 16}, {"band-1", 1}};

static const cvp_flip_shape shapes[] = {{"flip-2x128", 2, 128}, {"flip-4x256", 4, 256}, {"flip-4x32", 4, 32}};

const char *cvp_transpose_variant(int32_t index) {
    return index >= 0 && index < CVP_COUNT(bands) ? bands[index].name : NULL;
}

const char *cvp_transpose_choose(const cvp_features *features, cvp_card card) {
    (void)features, (void)card;
    return bands[0].name;
}

int32_t cvp_transpose_band(const char *name) {
    for (int32_t i = 0; i < CVP_COUNT(bands); i++)
        if (strcmp(bands[i].name, name) == 0)
            return bands[i].tiles;
    return 0;
}

const char *cvp_flip_variant(int32_t index) {
    return index >= 0 && index < CVP_COUNT(shapes) ? shapes[index].name : NULL;
}

const char *cvp_flip_choose(const cvp_features *features, cvp_card card) {
    (void)features, (void)card;
    return shapes[0].name;
}

const cvp_flip_shape *cvp_flip_shape_named(const char *name) {
    for (int32_t i = 0; i < CVP_COUNT(shapes); i++)
        if (strcmp(shapes[i].name, name) == 0)
            return &shapes[i];
    return NULL;
}
