#include "gpu/dispatch/cascade_variants.h"

#include <string.h>

#include "gpu/dispatch/features.h"
#include "gpu/dispatch/variants.h"

/* Below this, tall tiles are too few to fill a large device. */
enum { MANY_PIXELS = 1 << 18 };

static const cvp_cascade_tuning tunings[] = {{"cascade-32-few48", 32, 48},
                                             {"cascade-16-few32", 16, 32},
                                             {"cascade-32-few20", 32, 20},
                                             {"cascade-32-few128", 32, 128}};

const char *cvp_cascade_variant(int32_t index) {
    return index >= 0 && index < CVP_COUNT(tunings) ? tunings[index].name : NULL;
}

const char *cvp_cascade_choose(const cvp_features *features, cvp_card card) {
    (void)card;
    return tunings[cvp_feature_count(features, "rows") * cvp_feature_count(features, "cols") < MANY_PIXELS].name;
}

const cvp_cascade_tuning *cvp_cascade_tuning_named(const char *name) {
    for (int32_t i = 0; i < CVP_COUNT(tunings); i++)
        if (strcmp(tunings[i].name, name) == 0)
            return &tunings[i];
    return NULL;
}
