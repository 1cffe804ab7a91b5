#include "gpu/dispatch/variants.h"
#include "gpu/pyramid/launch.h"

enum { TALL, SHORT };

static const cvp_halving_shape halvings[] = {{"fused-5", CVP_MOST_FUSED_LAYERS}, {"fused-3", 3}};
static const cvp_shrink_shape shrinks[] = {[TALL] = {"rows-8", 8}, [SHORT] = {"rows-2", 2}};

/* A small image needs its threads spread over the card first. */
static const void *choose_shrink(const cvp_features *features, cvp_card card) {
    enum { PIXELS_PER_MULTIPROCESSOR = 1 << 14 };
    const double pixels = (double)cvp_feature_count(features, "rows") * (double)cvp_feature_count(features, "cols");
    return &shrinks[pixels < (double)PIXELS_PER_MULTIPROCESSOR * card.multiprocessors ? SHORT : TALL];
}

CVP_VARIANTS(pyramid_build, CVP_SHAPES(halvings));
CVP_VARIANTS(pyramid_layer, CVP_SHAPES(shrinks), .choose = choose_shrink);
