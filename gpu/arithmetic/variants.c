#include <string.h>

#include "gpu/common/variants.h"

/* A blend is fastest in small blocks at any size. A power that has no table is bound by arithmetic, so it needs threads
 * more than loads in flight. */
static const void *choose(const cvp_features *features, cvp_card card) {
    enum { FEW_BLENDED = 6000, POWER_SLOWNESS = 8 }; /* values per multiprocessor, and a factor */
    const int64_t values = cvp_feature_count(features, "values");
    const int64_t size = cvp_type_size(cvp_feature_type(features, "type"));
    if (strcmp(features->routine, "blend_linear") == 0)
        return &cvp_map_shapes[values < (int64_t)FEW_BLENDED * card.multiprocessors ? CVP_MAP_SMALL : CVP_MAP_NARROW];
    const bool computes_powers = size > 1 && strcmp(features->routine, "pow") == 0;
    return cvp_map_default(values * size / (computes_powers ? POWER_SLOWNESS : 1), card);
}

CVP_VARIANTS(arithmetic, CVP_SHAPES(cvp_map_shapes), .choose = choose);
