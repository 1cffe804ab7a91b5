/* Transfers have no variants, and the other routines those of the element-wise kernel. */
#include <string.h>

#include "gpu/common/variants.h"

static const void *choose(const cvp_features *features, cvp_card card) {
    const bool halves = strcmp(features->routine, "convert_fp16") == 0;
    const cvp_type type = cvp_feature_type(features, "type"), to = halves ? CVP_F32 : cvp_feature_type(features, "to");
    return cvp_map_default(cvp_feature_count(features, "values") * cvp_max(cvp_type_size(type), cvp_type_size(to)),
                           card);
}

CVP_VARIANTS(matrix, CVP_SHAPES(cvp_map_shapes), .choose = choose);
CVP_VARIANTS(transfer, .waits = true);
