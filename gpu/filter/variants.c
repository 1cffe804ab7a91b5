#include "gpu/filter/variants.h"

#include <string.h>

#include "gpu/dispatch/variants.h"

enum { NARROW, WIDE, SLIDING, ROLLING };

static const cvp_filter_shape shapes[] = {[NARROW] = {"unrolled-128", 128, true, false},
                                          [WIDE] = {"unrolled-256", 256, true, false},
                                          [SLIDING] = {"sliding-128", 128, false, false},
                                          [ROLLING] = {"rolling-128", CVP_ROLLING_THREADS, true, true}};

/* More warps on a tile pay where tiles are large: for the box of bytes, and for windows too large to unroll. */
static const void *choose(const cvp_features *features, cvp_card card) {
    (void)card;
    enum { LARGEST_UNROLLED = 7, FEWEST_ROLLED = 1 << 22 };
    const bool has_bytes = cvp_feature_type(features, "type") == CVP_U8;
    if (cvp_feature_count(features, "size") > LARGEST_UNROLLED ||
        (has_bytes && strcmp(features->routine, "box_filter") == 0))
        return &shapes[WIDE];
    const bool is_separable = strcmp(features->routine, "sep_filter2d") == 0;
    return &shapes[has_bytes && is_separable && cvp_feature_count(features, "values") >= FEWEST_ROLLED ? ROLLING
                                                                                                       : NARROW];
}

CVP_VARIANTS(filter, CVP_SHAPES(shapes), .choose = choose);
