#include "gpu/match/variants.h"

#include <string.h>

#include "gpu/dispatch/variants.h"

#define TILED(q, d) .name = "tiled-" #q "x" #d, .family = CVP_FAMILY_TILED, .queries = (q), .depth = (d)
#define CLASSIC(l, r) .name = "classic-" #l "x" #r, .family = CVP_FAMILY_CLASSIC, .lanes = (l), .rows = (r)
#define TENSOR(q) .name = "tensor-" #q "x64", .family = CVP_FAMILY_TENSOR, .queries = (q), .warps = (q) / 64
#define WARPGROUPS .name = "tensor-warpgroups", .family = CVP_FAMILY_TENSOR, .queries = 256, .by_warpgroups = true
/* The dispatch rule of 2011, as a baseline: this block shape for every problem. */
#define LEGACY .name = "legacy", .family = CVP_FAMILY_CLASSIC, .lanes = 16, .rows = 16
#define IN_PLACE .name = "in-place", .family = CVP_FAMILY_IN_PLACE
#define THIN .name = "thin", .family = CVP_FAMILY_THIN
#define SPARE .is_spare = true

static const cvp_match_shape shapes[] = {
    {TILED(16, 128)},
    {TILED(32, 128)},
    {TILED(64, 128)},
    {TILED(128, 128), SPARE},
    {TILED(16, 32)},
    {TILED(64, 32), SPARE},
    {TILED(128, 32), SPARE},
    {CLASSIC(16, 16)},
    {CLASSIC(16, 8)},
    {CLASSIC(16, 32)},
    {CLASSIC(32, 4)},
    {CLASSIC(32, 8)},
    {CLASSIC(32, 16)},
    {TENSOR(128), SPARE},
    {TENSOR(256)},
    {TENSOR(512), SPARE},
    {WARPGROUPS},
    {THIN},
    {IN_PLACE},
    {LEGACY, SPARE},
};

static cvp_norm norm_of(const cvp_features *features) {
    const char *name = cvp_feature_named(features, "norm")->text;
    if (strcmp(name, "hamming") == 0)
        return CVP_NORM_HAMMING;
    return strcmp(name, "l2") == 0 ? CVP_NORM_L2 : CVP_NORM_L1;
}

static cvp_match_unit unit_of(cvp_metric metric) {
    if (metric == CVP_HAMMING)
        return CVP_UNIT_BITS;
    if (metric == CVP_L2_U8)
        return CVP_UNIT_BYTES;
    return metric == CVP_L2_F32 ? CVP_UNIT_HALVES : CVP_UNIT_NONE;
}

cvp_match_problem cvp_match_problem_of(const cvp_features *features) {
    const bool ranks = strcmp(features->routine, "distances") != 0, counts = strcmp(features->routine, "radius") == 0;
    const int64_t train_rows = cvp_feature_count(features, "nt");
    const int64_t keep = cvp_min(cvp_feature_count(features, "k"), train_rows);
    const cvp_type type = cvp_feature_type(features, "type");
    const cvp_metric metric = cvp_metric_of(type, norm_of(features));
    return (cvp_match_problem){.queries = cvp_feature_count(features, "nq"),
                               .train_rows = train_rows,
                               .row_bytes = cvp_feature_count(features, "len") * cvp_packed_size(type),
                               .nearest_two = ranks && keep <= 2 && !counts,
                               .keep = keep,
                               .unit = ranks ? unit_of(metric) : CVP_UNIT_NONE,
                               .metric = metric,
                               .length = cvp_feature_count(features, metric == CVP_HAMMING ? "bytes" : "len"),
                               .ranks = ranks,
                               .counts = counts,
                               .is_masked = features->is_masked,
                               .slots = cvp_feature_count(features, "k"),
                               .converts =
                                   metric != CVP_HAMMING && (type == CVP_S8 || type == CVP_S16 || type == CVP_F16)};
}

int32_t cvp_match_shared_bytes(const cvp_match_shape *shape) {
    const int32_t stages = 2;
    return shape->family == CVP_FAMILY_TILED ? stages * (CVP_TILE_ROWS + shape->queries) * shape->depth : 0;
}

const char *cvp_tensor_obstacle(cvp_match_problem problem, cvp_match_limits limits) {
    enum { MOST_KEPT = 1024, LEAST_SHARED_BYTES = 99 << 10 };
    if (problem.unit == CVP_UNIT_NONE)
        return "only serves match, knn and radius, with hamming, or with l2 on u8, s8, f16 or f32";
    if (problem.keep > MOST_KEPT)
        return "keeps at most 1024 neighbours";
    if (cvp_min(limits.architecture, limits.compiled_architecture) < 80)
        return "needs a device and a build of sm_80 or later";
    if (limits.shared_bytes_per_block < LEAST_SHARED_BYTES)
        return "needs 99 KB of shared memory, as every card from sm_80 on has";
    if (problem.unit == CVP_UNIT_BITS && cvp_max(limits.architecture, limits.compiled_architecture) > 90)
        return "needs a device and a build of sm_80 to sm_90 for hamming";
    return NULL;
}

const char *cvp_shape_obstacle(const cvp_match_shape *shape, cvp_match_problem problem, cvp_match_limits limits) {
    if (shape->family != CVP_FAMILY_TENSOR && shape->family != CVP_FAMILY_THIN)
        return NULL;
    if (shape->family == CVP_FAMILY_THIN &&
        (problem.unit != CVP_UNIT_BITS || !problem.nearest_two || problem.row_bytes > CVP_THIN_BYTES))
        return "only serves match and knn, with hamming on up to 64 bytes and up to 2 neighbours";
    if (shape->by_warpgroups && problem.unit != CVP_UNIT_NONE && !limits.has_warpgroups)
        return "needs a device of sm_90, and machine code for it";
    return cvp_tensor_obstacle(problem, limits);
}

static bool fits(const cvp_match_shape *shape, cvp_match_problem problem, cvp_match_limits limits) {
    /* The filter gives up the queries of a sparse mask, and heaps do not. */
    if (shape->by_warpgroups && problem.is_masked && cvp_fits_heaps(problem))
        return false;
    return !cvp_shape_obstacle(shape, problem, limits) &&
           cvp_match_shared_bytes(shape) <= limits.shared_bytes_per_block;
}

/* Whether so many rows look alike that the filter would give its queries up. */
static bool is_blurred(cvp_match_problem problem) {
    enum { SHORTEST_FLOATS = 4 };
    if (problem.keep > CVP_SHORT_LIST) /* the others' long lists are so slow that a try costs little */
        return false;
    if (problem.unit == CVP_UNIT_HALVES)
        return problem.length < SHORTEST_FLOATS;
    /* A radius that takes more than the equal rows also takes those that differ in one bit. */
    const int64_t alike = cvp_equal_rows(problem) * (problem.counts ? 1 + 8 * problem.row_bytes : 1);
    return 2 * alike > cvp_filter_sizes_of(problem).capacity;
}

/* The sweep ends at 8,192 queries, and far beyond that its costs are too hopeful. Small tiled blocks only serve to fill
 * the device. A small codebook does not repay what each query costs the filter to re-rank, or the warpgroups to copy.
 */
static bool is_outdone(const cvp_match_shape *shape, cvp_match_problem problem, cvp_card card) {
    enum { MANY_QUERIES = 128, LARGE_BLOCK = 64 };            /* per multiprocessor, and per block */
    enum { FEW_FLOATS = 32 << 10, FEW_INTEGERS = 128 << 10 }; /* bytes of all train rows */
    if (problem.queries < (int64_t)MANY_QUERIES * card.multiprocessors || problem.keep > CVP_SHORT_LIST)
        return false;
    if (shape->family == CVP_FAMILY_TILED)
        return shape->queries < LARGE_BLOCK;
    const int64_t bytes = problem.train_rows * problem.row_bytes;
    if (problem.unit == CVP_UNIT_HALVES)
        return shape->family == CVP_FAMILY_TENSOR && bytes <= FEW_FLOATS;
    return shape->by_warpgroups && problem.nearest_two && cvp_fits_heaps(problem) && bytes <= FEW_INTEGERS;
}

static bool count_operations(const void *untyped, const cvp_features *features, cvp_card card, cvp_terms *terms) {
    const cvp_match_shape *shape = untyped;
    if (shape->is_spare)
        return false;
    const cvp_match_problem problem = cvp_match_problem_of(features);
    if (!fits(shape, problem, card) || (cvp_filters(shape, problem) && is_blurred(problem)) ||
        is_outdone(shape, problem, card))
        return false;
    cvp_count_match(shape, problem, card.multiprocessors, terms);
    return true;
}

static bool can_run(const void *shape, const cvp_features *features, cvp_card card) {
    return fits(shape, cvp_match_problem_of(features), card);
}

CVP_VARIANTS(match, CVP_SHAPES(shapes), .count_operations = count_operations, .can_run = can_run);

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

int32_t cvp_light_slices(int64_t queries, int64_t rows, cvp_tensor_grid grid) {
    return cvp_tensor_slices((cvp_match_problem){.queries = queries, .train_rows = rows, .nearest_two = true}, grid);
}

int32_t cvp_thin_slices(cvp_match_problem problem, int32_t multiprocessors) {
    const int64_t groups = cvp_max(cvp_ceil_div(problem.queries, CVP_THIN_QUERIES), 1);
    const int64_t to_fill_device = (int64_t)CVP_THIN_BLOCKS * multiprocessors / groups;
    const int64_t useful = cvp_min(to_fill_device, problem.train_rows / CVP_THIN_STEP_ROWS);
    return (int32_t)cvp_max(useful, problem.train_rows / CVP_THIN_SLICE_ROWS + 1);
}
