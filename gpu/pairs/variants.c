#include "gpu/pairs/variants.h"

#include "gpu/dispatch/variants.h"
#include "gpu/match/variants.h"

enum { PLAIN, TENSOR };

static const cvp_pairs_shape shapes[] = {
    [PLAIN] = {"pairs-plain", 0}, [TENSOR] = {"pairs-tensor-4", 4}, {"pairs-tensor-2", 2}};

const char *cvp_pairs_obstacle(const cvp_pairs_shape *shape, const cvp_features *features, cvp_card card) {
    if (shape->tensor_warps == 0)
        return NULL;
    const cvp_match_problem problem = cvp_match_problem_of(features);
    if (problem.unit == CVP_UNIT_NONE)
        return "only serves hamming, and l2 on u8, s8, f16 or f32";
    const int64_t element_bytes = problem.unit == CVP_UNIT_HALVES ? sizeof(float) : 1;
    if (problem.row_bytes > CVP_LONGEST_PAIR_PRODUCT * element_bytes)
        return "takes rows of at most 512 elements (bytes, for hamming)";
    return cvp_tensor_obstacle(problem, card);
}

static bool can_run(const void *shape, const cvp_features *features, cvp_card card) {
    return !cvp_pairs_obstacle(shape, features, card);
}

static const void *choose(const cvp_features *features, cvp_card card) {
    /* A short row's direct sum takes few more steps than the filter's ranking, so the filter needs many of them. */
    enum { SHORTEST_FILTERED = 32, SHORTEST_AMONG_MANY = 16, MANY_ROWS = 1024 };
    const cvp_match_problem problem = cvp_match_problem_of(features);
    const int64_t shortest = cvp_feature_count(features, "n") > MANY_ROWS ? SHORTEST_AMONG_MANY : SHORTEST_FILTERED;
    const bool pays = problem.unit != CVP_UNIT_HALVES || problem.length >= shortest;
    return &shapes[pays && can_run(&shapes[TENSOR], features, card) ? TENSOR : PLAIN];
}

CVP_VARIANTS(pairs, CVP_SHAPES(shapes), .choose = choose, .can_run = can_run);
