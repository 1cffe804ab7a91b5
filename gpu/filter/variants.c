#include "gpu/filter/variants.h"

#include <string.h>

#include "gpu/dispatch/variants.h"

enum { NARROW, WIDE, SLIDING, ROLLING };

static const cvp_filter_shape shapes[] = {[NARROW] = {"unrolled-128", 128, true, false},
                                          [WIDE] = {"unrolled-256", 256, true, false},
                                          [SLIDING] = {"sliding-128", 128, false, false},
                                          [ROLLING] = {"rolling-128", CVP_ROLLING_THREADS, true, true}};

/* More warps on a tile pay where tiles are large: for the box of bytes, and for windows too large to unroll. Unrolling
 * does not pay on a small image, but for a box of integers. */
static const void *choose(const cvp_features *features, cvp_card card) {
    (void)card;
    enum { LARGEST_UNROLLED = 7, FEWEST_UNROLLED = 1 << 20, FEWEST_ROLLED = 7 << 20 };
    const cvp_type type = cvp_feature_type(features, "type");
    const int64_t values = cvp_feature_count(features, "values"), size = cvp_feature_count(features, "size");
    const bool is_box = strcmp(features->routine, "box_filter") == 0;
    if (size > LARGEST_UNROLLED || (is_box && type == CVP_U8 && size % 2 == 1))
        return &shapes[WIDE];
    if (values < FEWEST_UNROLLED && (!is_box || type == CVP_F32))
        return &shapes[SLIDING];
    const bool is_separable = strcmp(features->routine, "sep_filter2d") == 0;
    return &shapes[type == CVP_U8 && is_separable && values >= FEWEST_ROLLED ? ROLLING : NARROW];
}

CVP_VARIANTS(filter, CVP_SHAPES(shapes), .choose = choose);
