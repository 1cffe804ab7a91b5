#include "gpu/dispatch/match_variants.h"

#include <string.h>

#define TILED(q, d)                                                                                                    \
    { .name = "tiled-" #q "x" #d, .family = CVP_FAMILY_TILED, .queries = (q), .depth = (d) }
#define CLASSIC(l, r)                                                                                                  \
    { .name = "classic-" #l "x" #r, .family = CVP_FAMILY_CLASSIC, .lanes = (l), .rows = (r) }

static const cvp_match_shape shapes[] = {
    TILED(8, 128),   TILED(16, 128), TILED(32, 128),  TILED(64, 128), TILED(128, 128), TILED(64, 64),   TILED(64, 256),
    CLASSIC(16, 16), CLASSIC(16, 8), CLASSIC(16, 32), CLASSIC(32, 4), CLASSIC(32, 8),  CLASSIC(32, 16),
};

const char *cvp_match_variant(int32_t index) {
    return index >= 0 && index < CVP_COUNT(shapes) ? shapes[index].name : NULL;
}

const cvp_match_shape *cvp_match_shape_named(const char *name) {
    for (int32_t i = 0; i < CVP_COUNT(shapes); i++)
        if (strcmp(shapes[i].name, name) == 0)
            return &shapes[i];
    return NULL;
}

int32_t cvp_tiled_planes(const cvp_match_shape *shape, int64_t row_bytes) {
    int32_t planes = 1;
    while (planes * CVP_VECTOR_BYTES < cvp_min(shape->depth, row_bytes))
        planes *= 2;
    return planes;
}

int32_t cvp_match_shared_bytes(const cvp_match_shape *shape, int64_t row_bytes) {
    if (shape->family != CVP_FAMILY_TILED)
        return 0;
    const int32_t stages = 2, padded_rows = (CVP_TILE_ROWS + 1) + (shape->queries + 1);
    return stages * cvp_tiled_planes(shape, row_bytes) * padded_rows * CVP_VECTOR_BYTES;
}

const cvp_match_shape *cvp_match_default(cvp_match_problem problem, cvp_match_limits limits) {
    /* Wider blocks share each train tile among more queries, but only pay while they are full and reach every
     * multiprocessor. */
    static const char *const widest_first[] = {"tiled-64x128", "tiled-32x128", "tiled-16x128", "tiled-8x128"};
    const int64_t tiles = cvp_ceil_div(problem.train_rows, CVP_TILE_ROWS);
    const cvp_match_shape *chosen = cvp_match_shape_named("classic-16x16");
    for (int32_t i = 0; i < CVP_COUNT(widest_first); i++) {
        const cvp_match_shape *shape = cvp_match_shape_named(widest_first[i]);
        if (cvp_match_shared_bytes(shape, problem.row_bytes) > limits.shared_bytes_per_block)
            continue;
        chosen = shape;
        const int64_t blocks = cvp_ceil_div(problem.queries, shape->queries) * tiles;
        if (2 * problem.queries > shape->queries && 2 * blocks >= limits.multiprocessors)
            break;
    }
    return chosen;
}

int32_t cvp_tiled_slices(const cvp_match_shape *shape, cvp_match_problem problem, int64_t keep,
                         int64_t resident_blocks) {
    enum { MOST_WAVES = 8, MOST_SLICES = 65535, ROWS_PER_KEPT = 8 };
    const int64_t groups = cvp_max(cvp_ceil_div(problem.queries, shape->queries), 1);
    const int64_t tiles = cvp_ceil_div(problem.train_rows, CVP_TILE_ROWS);
    /* A slice that keeps most of its rows only moves the work to the merge. */
    const int64_t useful = cvp_min(tiles, problem.train_rows / cvp_max(ROWS_PER_KEPT * keep, 1));
    /* Every slice starts with empty lists and ends by writing them. This is that cost, in tiles. */
    const int64_t overhead = 1 + keep / 4;

    int64_t best = 1, best_cost = cvp_ceil_div(groups, resident_blocks) * (tiles + overhead);
    for (int64_t waves = 1; waves <= MOST_WAVES; waves++) {
        const int64_t slices = cvp_min(waves * resident_blocks / groups, cvp_min(useful, MOST_SLICES));
        if (slices < 2)
            continue;
        const int64_t cost = waves * (cvp_ceil_div(tiles, slices) + overhead);
        if (cost < best_cost) {
            best = slices;
            best_cost = cost;
        }
    }
    return (int32_t)best;
}
