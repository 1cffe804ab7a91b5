#include "gpu/dispatch/denoise_variants.h"

#include <string.h>

#include "gpu/dispatch/features.h"
#include "gpu/dispatch/variants.h"

enum { TALL, TALLEST, SHORT };

/* Below this, tall tiles are too few to fill a large device. */
enum { MANY_PIXELS = 1 << 19 };

static const cvp_denoise_shape shapes[] = {
    [TALL] = {"denoise-2-10", 2, 10}, [TALLEST] = {"denoise-1-11", 1, 11}, [SHORT] = {"denoise-1-3", 1, 3}};

const char *cvp_denoise_variant(int32_t index) {
    return index >= 0 && index < CVP_COUNT(shapes) ? shapes[index].name : NULL;
}

const char *cvp_denoise_choose(const cvp_features *features, cvp_card card) {
    (void)card;
    const double pixels = (double)cvp_feature_count(features, "rows") * (double)cvp_feature_count(features, "cols");
    return shapes[pixels < MANY_PIXELS ? SHORT : TALL].name;
}

const cvp_denoise_shape *cvp_denoise_shape_named(const char *name) {
    for (int32_t i = 0; i < CVP_COUNT(shapes); i++)
        if (strcmp(shapes[i].name, name) == 0)
            return &shapes[i];
    return NULL;
}
