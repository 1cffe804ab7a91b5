#include "gpu/template/variants.h"

#include <string.h>

#include "gpu/dispatch/variants.h"

enum { DIRECT, NARROW, WIDE };

/* Beyond 2^16 pixels, a variance that is summed in one chain could lose its accuracy. */
static const cvp_template_shape shapes[] = {[DIRECT] = {"template-direct", 1 << 16, 64, 512, 0},
                                            [NARROW] = {"template-narrow", 0, 64, 512, 0},
                                            [WIDE] = {"template-wide", 0, 128, 4096, 1600}};

/* Whether summing term by term costs less than the further passes of the other ways. The limits are where their times
 * cross on an H100. A pixel costs a term for each channel and one more, but for the float products of ccorr. */
static bool is_small(const char *method, bool has_floats, int64_t pixels, int64_t channels) {
    const int64_t terms = pixels * (channels + 1);
    if (strcmp(method, "ccorr") == 0)
        return has_floats ? pixels <= 1200 : terms <= 36;
    if (!has_floats)
        return terms <= 170;
    if (strcmp(method, "ccoeff_normed") == 0)
        return terms <= 1100;
    return terms <= (strstr(method, "sqdiff") ? 1400 : 1620);
}

static const void *choose(const cvp_features *features, cvp_card card) {
    (void)card;
    const bool has_floats = cvp_feature_type(features, "type") == CVP_F32;
    const int64_t side = cvp_feature_count(features, "size"), pixels = side * side;
    if (is_small(cvp_feature_named(features, "method")->text, has_floats, pixels, cvp_feature_count(features, "cn")))
        return &shapes[DIRECT];
    return &shapes[has_floats && pixels <= shapes[WIDE].ccorr_pixels ? NARROW : WIDE];
}

CVP_VARIANTS(template, CVP_SHAPES(shapes), .choose = choose);
