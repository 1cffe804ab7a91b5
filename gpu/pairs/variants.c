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
    if (problem.unit != CVP_UNIT_BITS && problem.unit != CVP_UNIT_BYTES)
        return "only serves hamming, and l2 on u8 or s8";
    return cvp_tensor_obstacle(problem, card);
}

static bool can_run(const void *shape, const cvp_features *features, cvp_card card) {
    return !cvp_pairs_obstacle(shape, features, card);
}

static const void *choose(const cvp_features *features, cvp_card card) {
    return &shapes[can_run(&shapes[TENSOR], features, card) ? TENSOR : PLAIN];
}

CVP_VARIANTS(pairs, CVP_SHAPES(shapes), .choose = choose, .can_run = can_run);
