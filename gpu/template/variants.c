#include "gpu/template/variants.h"

#include "gpu/dispatch/variants.h"

enum { DIRECT, NARROW, WIDE };

/* Up to these many terms, summing them costs less than the further passes of the other ways. */
enum { FEW_BYTES = 36, FEW_FLOAT_PIXELS = 600 };

/* Beyond 2^16 pixels, a variance that is summed in one chain could lose its accuracy. */
static const cvp_template_shape shapes[] = {[DIRECT] = {"template-direct", 1 << 16, 64, 512, 0},
                                            [NARROW] = {"template-narrow", 0, 64, 512, 0},
                                            [WIDE] = {"template-wide", 0, 128, 4096, 1600}};

static const void *choose(const cvp_features *features, cvp_card card) {
    (void)card;
    const int64_t side = cvp_feature_count(features, "size"), pixels = side * side;
    const bool is_small = cvp_feature_type(features, "type") == CVP_F32
                              ? pixels <= FEW_FLOAT_PIXELS
                              : pixels * cvp_feature_count(features, "cn") <= FEW_BYTES;
    return &shapes[is_small ? DIRECT : WIDE];
}

CVP_VARIANTS(template, CVP_SHAPES(shapes), .choose = choose);
