#include "gpu/denoise/variants.h"

#include <math.h>

#include "gpu/dispatch/variants.h"

static const cvp_denoise_shape shapes[] = {{"denoise-2-10", 2, 10}, {"denoise-1-11", 1, 11}, {"denoise-1-3", 1, 3}};

/* Tiles are few and slow, so the busiest multiprocessor decides. A tile takes as long as its warps need together,
 * unless the rows of a large block make all of them wait for the leading ones. */
static double relative_time(const cvp_denoise_shape *shape, const cvp_features *features, cvp_card card) {
    const double warps_per_leading_band = 0.6;
    const int32_t block = (int32_t)cvp_feature_count(features, "block");
    const int64_t band_rows = CVP_DENOISE_BAND_ROWS(cvp_feature_count(features, "cn"));
    const double tiles = (double)cvp_ceil_div(cvp_feature_count(features, "rows"), shape->bands * band_rows) *
                         (double)cvp_ceil_div(cvp_feature_count(features, "cols"), cvp_denoise_tile_cols(block));
    const double leading_bands = block / (double)(shape->leads * band_rows);
    return ceil(tiles / card.multiprocessors) *
           hypot(shape->leads + shape->bands, warps_per_leading_band * leading_bands);
}

static const void *choose(const cvp_features *features, cvp_card card) {
    const cvp_denoise_shape *best = shapes;
    for (const cvp_denoise_shape *shape = shapes + 1; shape < shapes + CVP_COUNT(shapes); shape++)
        if (relative_time(shape, features, card) < relative_time(best, features, card))
            best = shape;
    return best;
}

CVP_VARIANTS(denoise, CVP_SHAPES(shapes), .choose = choose);
