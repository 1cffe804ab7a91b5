#include "gpu/dispatch/filter_variants.h"

#include <string.h>

#include "gpu/dispatch/features.h"
#include "gpu/dispatch/variants.h"

enum { NARROW, WIDE, SLIDING };

static const cvp_filter_shape shapes[] = {[NARROW] = {"unrolled-128", 128, true},
                                          [WIDE] = {"unrolled-256", 256, true},
                                          [SLIDING] = {"sliding-128", 128, false}};

const char *cvp_filter_variant(int32_t index) {
    return index >= 0 && index < CVP_COUNT(shapes) ? shapes[index].name : NULL;
}

const cvp_filter_shape *cvp_filter_shape_named(const char *name) {
    for (int32_t i = 0; i < CVP_COUNT(shapes); i++)
        if (strcmp(shapes[i].name, name) == 0)
            return &shapes[i];
    return NULL;
}

/* The box of bytes has large tiles, so a small image needs more warps on each. */
const char *cvp_filter_choose(const cvp_features *features, cvp_card card) {
    enum { FILLING_VALUES = 1 << 16 }; /* per multiprocessor */
    const bool is_byte_box = strcmp(features->routine, "box_filter") == 0 &&
                             cvp_feature_type(features, "type") == CVP_U8 && cvp_feature_count(features, "size") <= 7;
    const bool is_small = cvp_feature_count(features, "values") < (int64_t)FILLING_VALUES * card.multiprocessors;
    return shapes[is_byte_box && is_small ? WIDE : NARROW].name;
}
