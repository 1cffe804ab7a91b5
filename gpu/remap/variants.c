#include "gpu/dispatch/variants.h"
#include "core/base/types.h"
#include "gpu/remap/launch.h"

static const cvp_remap_shape shapes[] = {
    {"remap-32x4", 32, 4}, {"remap-32x8", 32, 8}, {"remap-16x8", 16, 8}, {"remap-128x2", 128, 2}};

CVP_VARIANTS(remap, CVP_SHAPES(shapes));

enum { LOW, MIDDLE, TALL };

static const cvp_remap_shape tiles[] = {[LOW] = {"warp-64x16", CVP_WARP_TILE_COLS, 16},
                                        [MIDDLE] = {"warp-64x32", CVP_WARP_TILE_COLS, 32},
                                        [TALL] = {"warp-64x64", CVP_WARP_TILE_COLS, 64}};

/* Tall tiles load less of the source twice, but the device must have enough of them. That gains floats less, and pixels
 * of over 4 bytes nothing. */
static const void *choose_tile(const cvp_features *features, cvp_card card) {
    (void)card;
    enum { FEWEST_MIDDLE = 5 << 16, FEWEST_TALL = 3 << 19, MOST_PIXEL_BYTES = 4 };
    const cvp_type type = cvp_feature_type(features, "type");
    const int64_t pixels = cvp_feature_count(features, "rows") * cvp_feature_count(features, "cols");
    const int64_t worth = type == CVP_F32 ? pixels / 2 : pixels;
    if (worth < FEWEST_MIDDLE || cvp_feature_count(features, "cn") * cvp_type_size(type) > MOST_PIXEL_BYTES)
        return &tiles[LOW];
    return &tiles[worth < FEWEST_TALL ? MIDDLE : TALL];
}

CVP_VARIANTS(warp, CVP_SHAPES(tiles), .choose = choose_tile);
