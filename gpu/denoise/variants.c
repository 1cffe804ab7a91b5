#include "gpu/denoise/variants.h"

#include "gpu/dispatch/variants.h"

enum { TALL, TALLEST, SHORT };

/* Below this, tall tiles are too few to fill a large device. */
enum { MANY_PIXELS = 1 << 19 };

static const cvp_denoise_shape shapes[] = {
    [TALL] = {"denoise-2-10", 2, 10}, [TALLEST] = {"denoise-1-11", 1, 11}, [SHORT] = {"denoise-1-3", 1, 3}};

static const void *choose(const cvp_features *features, cvp_card card) {
    (void)card;
    const double pixels = (double)cvp_feature_count(features, "rows") * (double)cvp_feature_count(features, "cols");
    return &shapes[pixels < MANY_PIXELS ? SHORT : TALL];
}

CVP_VARIANTS(denoise, CVP_SHAPES(shapes), .choose = choose);
