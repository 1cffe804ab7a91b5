#include "gpu/dispatch/pyramid_variants.h"

#include <string.h>

#include "gpu/dispatch/features.h"
#include "gpu/dispatch/variants.h"

enum { VARIANTS = 2, PIXELS_PER_MULTIPROCESSOR = 1 << 14 };

typedef struct variant {
    const char *name;
    int32_t setting;
} variant;

static const variant builders[VARIANTS] = {{"fused-5", CVP_MOST_FUSED_LAYERS}, {"fused-3", 3}};
static const variant resizers[VARIANTS] = {{"rows-8", 8}, {"rows-2", 2}};

static const char *name_at(const variant *list, int32_t index) {
    return index >= 0 && index < VARIANTS ? list[index].name : NULL;
}

static int32_t setting_of(const variant *list, const char *name) {
    for (int32_t i = 0; i < VARIANTS; i++)
        if (strcmp(list[i].name, name) == 0)
            return list[i].setting;
    return 0;
}

const char *cvp_pyramid_build_variant(int32_t index) {
    return name_at(builders, index);
}

const char *cvp_pyramid_layer_variant(int32_t index) {
    return name_at(resizers, index);
}

const char *cvp_pyramid_build_choose(const cvp_features *features, cvp_card card) {
    (void)features, (void)card;
    return builders[0].name;
}

/* A small image needs its threads spread over the card first. */
const char *cvp_pyramid_layer_choose(const cvp_features *features, cvp_card card) {
    const double pixels = (double)cvp_feature_count(features, "rows") * (double)cvp_feature_count(features, "cols");
    return resizers[pixels < (double)PIXELS_PER_MULTIPROCESSOR * card.multiprocessors].name;
}

int32_t cvp_pyramid_fused_layers(const char *name) {
    return setting_of(builders, name);
}

int32_t cvp_pyramid_thread_rows(const char *name) {
    return setting_of(resizers, name);
}
