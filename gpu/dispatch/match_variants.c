#include "gpu/dispatch/match_variants.h"

#include "gpu/dispatch/variants.h"

#include <string.h>

#include "gpu/dispatch/match_cost.h"

#define TILED(q, d)                                                                                                    \
    { .name = "tiled-" #q "x" #d, .family = CVP_FAMILY_TILED, .queries = (q), .depth = (d) }
#define CLASSIC(l, r)                                                                                                  \
    { .name = "classic-" #l "x" #r, .family = CVP_FAMILY_CLASSIC, .lanes = (l), .rows = (r) }
#define TENSOR(q)                                                                                                      \
    { .name = "tensor-" #q "x64", .family = CVP_FAMILY_TENSOR, .queries = (q), .warps = (q) / 64 }
/* The dispatch rule of 2011, as a baseline: this block shape for every problem. */
#define LEGACY                                                                                                         \
    { .name = "legacy", .family = CVP_FAMILY_CLASSIC, .lanes = 16, .rows = 16 }

static const cvp_match_shape shapes[] = {
    TILED(16, 128),  TILED(32, 128),  TILED(64, 128), TILED(128, 128), TILED(16, 32),  TILED(64, 32),
    TILED(128, 32),  CLASSIC(16, 16), CLASSIC(16, 8), CLASSIC(16, 32), CLASSIC(32, 4), CLASSIC(32, 8),
    CLASSIC(32, 16), TENSOR(128),     TENSOR(256),    TENSOR(512),     LEGACY,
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

int32_t cvp_match_shared_bytes(const cvp_match_shape *shape) {
    const int32_t stages = 2;
    return shape->family == CVP_FAMILY_TILED ? stages * (CVP_TILE_ROWS + shape->queries) * shape->depth : 0;
}

const char *cvp_tensor_obstacle(cvp_match_problem problem, cvp_match_limits limits) {
    enum { MOST_ELEMENTS = 512, MOST_KEPT = 32 };
    if (problem.unit == CVP_UNIT_NONE)
        return "only serves match, knn and radius, with hamming, or with l2 on u8, s8 or f32";
    if (problem.row_bytes > (problem.unit == CVP_UNIT_HALVES ? 4 * MOST_ELEMENTS : MOST_ELEMENTS))
        return "takes rows of at most 512 elements (bytes, for hamming)";
    if (problem.keep > MOST_KEPT)
        return "keeps at most 32 neighbours";
    if (cvp_min(limits.architecture, limits.compiled_architecture) < 80)
        return "needs a device and a build of sm_80 or later";
    if (problem.unit == CVP_UNIT_BITS && cvp_max(limits.architecture, limits.compiled_architecture) > 90)
        return "needs a device and a build of sm_80 to sm_90 for hamming";
    return NULL;
}

/* The filter keeps 2 to 4 KB of hits per query, which must not fill the card, and it cannot tell very short rows apart.
 */
static bool suits_filter(cvp_match_problem problem) {
    return problem.queries <= 1 << 20 && problem.length >= 8;
}

static bool is_eligible(const cvp_match_shape *shape, cvp_match_problem problem, cvp_match_limits limits) {
    if (shape->family != CVP_FAMILY_TENSOR)
        return cvp_match_shared_bytes(shape) <= limits.shared_bytes_per_block;
    return !cvp_tensor_obstacle(problem, limits) && (problem.unit != CVP_UNIT_HALVES || suits_filter(problem));
}

const cvp_match_shape *cvp_match_default(cvp_match_problem problem, cvp_match_limits limits) {
    /* The other shapes seldom win by more than the estimates err. */
    static const char *const candidates[] = {"classic-16x16", "classic-16x8",  "classic-16x32",
                                             "classic-32x4",  "classic-32x16", "tiled-16x128",
                                             "tiled-32x128",  "tiled-64x128",  "tensor-256x64"};
    const cvp_match_shape *chosen = NULL;
    double least = 0;
    for (int32_t i = 0; i < CVP_COUNT(candidates); i++) {
        const cvp_match_shape *shape = cvp_match_shape_named(candidates[i]);
        if (!is_eligible(shape, problem, limits))
            continue;
        const double cost = cvp_match_cost(shape, problem, limits.multiprocessors);
        if (!chosen || cost < least) {
            chosen = shape;
            least = cost;
        }
    }
    return chosen;
}

/* Every slice starts with empty lists and ends by writing them. `overhead` is that cost, in tiles. */
static int32_t cheapest_slices(cvp_match_problem problem, int64_t keep, int64_t block_queries, int64_t resident_blocks,
                               int64_t overhead) {
    enum { MOST_WAVES = 8, MOST_SLICES = 65535, ROWS_PER_KEPT = 8 };
    const int64_t groups = cvp_max(cvp_ceil_div(problem.queries, block_queries), 1);
    const int64_t tiles = cvp_ceil_div(problem.train_rows, CVP_TILE_ROWS);
    /* A slice that keeps most of its rows only moves the work to the merge. */
    const int64_t useful = cvp_min(tiles, problem.train_rows / cvp_max(ROWS_PER_KEPT * keep, 1));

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

int32_t cvp_tiled_slices(const cvp_match_shape *shape, cvp_match_problem problem, int64_t keep,
                         int64_t resident_blocks) {
    return cheapest_slices(problem, keep, shape->queries, resident_blocks, 1 + keep / 4);
}

int32_t cvp_tensor_slices(cvp_match_problem problem, cvp_tensor_grid grid) {
    const int64_t overhead = problem.nearest_two ? 2 : 2 + problem.keep;
    return cheapest_slices(problem, problem.keep, grid.block_queries, grid.resident_blocks, overhead);
}
