#include "gpu/template/variants.h"

#include <string.h>

#include "gpu/dispatch/variants.h"

enum { DIRECT, NARROW, WIDE };

/* Beyond 2^16 pixels, a variance that is summed in one chain could lose its accuracy. */
static const cvp_template_shape shapes[] = {[DIRECT] = {"template-direct", 1 << 16, 64, 512, 0},
                                            [NARROW] = {"template-narrow", 0, 64, 512, 0},
                                            [WIDE] = {"template-wide", 0, 128, 4096, 1600}};

/* Up to these many terms, summing them costs less than the further passes of the other ways. A pixel costs a term for
 * each channel, and one more. */
static int64_t few_terms(bool has_floats, const char *method) {
    if (strcmp(method, "ccorr") == 0)
        return has_floats ? 4500 : 45;
    if (!has_floats)
        return 180;
    return strcmp(method, "ccorr_normed") == 0 ? 1600 : 1200;
}

static const void *choose(const cvp_features *features, cvp_card card) {
    (void)card;
    const bool has_floats = cvp_feature_type(features, "type") == CVP_F32;
    const int64_t side = cvp_feature_count(features, "size"), pixels = side * side;
    if (pixels * (cvp_feature_count(features, "cn") + 1) <=
        few_terms(has_floats, cvp_feature_named(features, "method")->text))
        return &shapes[DIRECT];
    return &shapes[has_floats && pixels <= shapes[WIDE].ccorr_pixels ? NARROW : WIDE];
}

CVP_VARIANTS(template, CVP_SHAPES(shapes), .choose = choose);
