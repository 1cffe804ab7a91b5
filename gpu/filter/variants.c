#include "gpu/filter/variants.h"

#include <string.h>

#include "gpu/dispatch/variants.h"

enum { NARROW, WIDE, SLIDING };

static const cvp_filter_shape shapes[] = {[NARROW] = {"unrolled-128", 128, true},
                                          [WIDE] = {"unrolled-256", 256, true},
                                          [SLIDING] = {"sliding-128", 128, false}};

/* More warps on a tile pay where tiles are large: for the box of bytes, and for windows too large to unroll. */
static const void *choose(const cvp_features *features, cvp_card card) {
    (void)card;
    enum { LARGEST_UNROLLED = 7 };
    const bool is_byte_box =
        strcmp(features->routine, "box_filter") == 0 && cvp_feature_type(features, "type") == CVP_U8;
    return &shapes[is_byte_box || cvp_feature_count(features, "size") > LARGEST_UNROLLED ? WIDE : NARROW];
}

CVP_VARIANTS(filter, CVP_SHAPES(shapes), .choose = choose);
