#include "gpu/dispatch/variants.h"
#include "core/base/types.h"
#include "gpu/reduce/integral.h"
#include "gpu/reduce/job.h"

static const cvp_reduce_shape reductions[] = {{"reduce-256x4", 256, 4},
                                              {"reduce-128x8", 128, 8},
                                              {"reduce-256x16", 256, 16},
                                              {"reduce-512x16", 512, 16},
                                              {"reduce-512x64", 512, 64}};

/* The more vectors there are for each resident thread, the more a thread takes, and the fewer results are merged. */
static const void *choose_reduction(const cvp_features *features, cvp_card card) {
    enum { VECTOR_BYTES = 16 };
    static const int64_t next_from[CVP_COUNT(reductions) - 1] = {2, 4, 16, 64};
    const int64_t bytes = cvp_feature_count(features, "values") * cvp_type_size(cvp_feature_type(features, "type"));
    const int64_t vectors = bytes / VECTOR_BYTES / ((int64_t)card.multiprocessors * CVP_REDUCE_RESIDENT_THREADS);
    int32_t chosen = 0;
    while (chosen < CVP_COUNT(next_from) && vectors >= next_from[chosen])
        chosen++;
    return &reductions[chosen];
}

enum { SHORT, TALL };

static const cvp_integral_shape integrals[] = {[SHORT] = {"integral-16x128", 16, 128},
                                               [TALL] = {"integral-32x256", 32, 256},
                                               {"integral-16x256", 16, 256},
                                               {"integral-32x128", 32, 128}};

const cvp_integral_shape *cvp_integral_default(int64_t pixels) {
    enum { MANY_PIXELS = 1 << 24 }; /* below this, tall tiles are too few to fill a large device */
    return &integrals[pixels < MANY_PIXELS ? SHORT : TALL];
}

static const void *choose_integral(const cvp_features *features, cvp_card card) {
    (void)card;
    return cvp_integral_default(cvp_feature_count(features, "values"));
}

CVP_VARIANTS(reduce, CVP_SHAPES(reductions), .choose = choose_reduction);
CVP_VARIANTS(integral, CVP_SHAPES(integrals), .choose = choose_integral);
