#include "gpu/cascade/variants.h"

#include "gpu/dispatch/variants.h"

enum { TALL, SHORT };

/* Below this, tall tiles are too few to fill a large device. */
enum { MANY_PIXELS = 1 << 18 };

static const cvp_cascade_tuning tunings[] = {[TALL] = {"cascade-32-few48", 32, 48},
                                             [SHORT] = {"cascade-16-few32", 16, 32},
                                             {"cascade-32-few20", 32, 20},
                                             {"cascade-32-few128", 32, 128}};

static const void *choose(const cvp_features *features, cvp_card card) {
    (void)card;
    const int64_t pixels = cvp_feature_count(features, "rows") * cvp_feature_count(features, "cols");
    return &tunings[pixels < MANY_PIXELS ? SHORT : TALL];
}

CVP_VARIANTS(cascade, CVP_SHAPES(tunings), .choose = choose);
