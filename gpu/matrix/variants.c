/* The launch shapes of the element-wise kernel, which the arithmetic routines share. Transfers have none. */
#include <string.h>

#include "core/base/types.h"
#include "gpu/common/map_plan.h"
#include "gpu/dispatch/variants.h"

enum { SMALL, MEDIUM, LARGE };

static const cvp_map_shape shapes[] = {
    [SMALL] = {"map-128x1", 128, 1}, [MEDIUM] = {"map-256x2", 256, 2},
    [LARGE] = {"map-256x4", 256, 4}, {"map-128x4", 128, 4},
    {"map-256x8", 256, 8},           {"map-512x4", CVP_MAP_MAX_THREADS, 4},
};

/* Of the widest operand. */
static int64_t groups_of(const cvp_features *features) {
    const bool halves = strcmp(features->routine, "convert_fp16") == 0;
    const cvp_type type = cvp_feature_type(features, "type"), to = halves ? CVP_F32 : cvp_feature_type(features, "to");
    const int64_t widest = cvp_max(cvp_type_size(type), cvp_type_size(to == CVP_TYPE_UNSET ? type : to));
    return cvp_feature_count(features, "values") * widest / CVP_GROUP_BYTES;
}

/* Four items keep enough loads in flight to fill the bus, but a small matrix needs its blocks on every multiprocessor
 * first. */
static const void *choose(const cvp_features *features, cvp_card card) {
    const int64_t share = groups_of(features) / cvp_max(card.multiprocessors, 1);
    if (share < 512)
        return &shapes[SMALL];
    return &shapes[share < 2048 ? MEDIUM : LARGE];
}

CVP_VARIANTS(elementwise, CVP_SHAPES(shapes), .choose = choose);
CVP_VARIANTS(transfer, .waits = true);
