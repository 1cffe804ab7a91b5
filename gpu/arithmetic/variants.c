#include "gpu/common/variants.h"

static const void *choose(const cvp_features *features, cvp_card card) {
    return cvp_map_default(cvp_feature_count(features, "values") * cvp_type_size(cvp_feature_type(features, "type")),
                           card);
}

CVP_VARIANTS(arithmetic, CVP_SHAPES(cvp_map_shapes), .choose = choose);
