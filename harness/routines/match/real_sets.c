#include "harness/routines/match/real_sets.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/base/types.h"
#include "core/contracts/validate.h"
#include "harness/engine/cases/problem.h"
#include "harness/formats/npy.h"
#include "harness/routines/common/files.h"
#include "harness/routines/match/judges/ranking.h"

enum { STORED_NEIGHBOURS = 8 };

const real_set *real_set_of(match_fill fill) {
    static const real_set sets[FILL_COUNT] = {
        [FILL_SIFT_U8] = {CVP_U8, CVP_NORM_L2, 128, 1100, 1301},
        [FILL_SIFT_F32] = {CVP_F32, CVP_NORM_L2, 128, 1000, 1003},
        [FILL_ORB] = {CVP_U8, CVP_NORM_HAMMING, 32, 1500, 1999},
        [FILL_SURF64] = {CVP_F32, CVP_NORM_L2, 64, 1000, 1101},
    };
    return sets[fill].type == CVP_TYPE_UNSET ? NULL : &sets[fill];
}

static cvp_status load_part(match_fill fill, const char *part, cvp_mat shape, cvp_mat *mat) {
    CVP_TRY(share_dataset(npy_read, mat, "descriptors/%s_%s.npy", match_fill_names[fill], part));
    char name[64];
    snprintf(name, sizeof name, "%s_%s.npy", match_fill_names[fill], part);
    return cvp_check_like(name, mat, shape);
}

cvp_status real_set_share(match_fill fill, cvp_mat *query, cvp_mat *train) {
    const real_set *set = real_set_of(fill);
    CVP_TRY(load_part(fill, "query", shape_of(set->queries, set->length, 1, set->type), query));
    return load_part(fill, "train", shape_of(set->train_rows, set->length, 1, set->type), train);
}

static cvp_status load_neighbours(match_fill fill, neighbour_lists *stored) {
    const real_set *set = real_set_of(fill);
    const cvp_type distance_type = set->norm == CVP_NORM_HAMMING ? CVP_S32 : CVP_F32;
    CVP_TRY(load_part(fill, "knn8_index", shape_of(set->queries, STORED_NEIGHBOURS, 1, CVP_S32), &stored->index));
    return load_part(fill, "knn8_distance", shape_of(set->queries, STORED_NEIGHBOURS, 1, distance_type),
                     &stored->distance);
}

/* Both distances must lie in the pair's interval, which is a single value where the sum is exact. */
static bool judge_query(const match_inputs *inputs, const neighbour_lists *got, const neighbour_lists *stored,
                        int64_t query, finding *f) {
    const int32_t *positions = cvp_row(&stored->index, query);
    double distances[STORED_NEIGHBOURS];
    cvp_traits_of(stored->distance.type)->load(cvp_row(&stored->distance, query), STORED_NEIGHBOURS, distances);
    for (int64_t slot = 0; slot < cvp_min(got->index.cols, STORED_NEIGHBOURS); slot++) {
        const neighbour named = neighbour_at(got, query, slot);
        const candidate found =
            named.row < 0 ? (candidate){.position = -1} : candidate_at(inputs, query, named.image, named.row);
        if (found.position != positions[slot] ||
            !(distances[slot] >= (double)found.pair.lowest && distances[slot] <= (double)found.pair.highest))
            return finding_object(f, 1, 0,
                                  "query %" PRId64 ", slot %" PRId64 ": train row %" PRId64
                                  " at %.9g, and OpenCV's stored result is row %d at %.9g",
                                  query, slot, found.position, (double)named.distance, positions[slot],
                                  distances[slot]);
    }
    return true;
}

static bool is_answered(const match_recipe *recipe) {
    const real_set *set = real_set_of(recipe->fill);
    return set && recipe->norm == set->norm && recipe->mask == MASK_NONE && !recipe->self;
}

bool real_set_answers(const test_case *c) {
    const match_recipe recipe = match_recipe_of(c);
    return is_answered(&recipe);
}

void real_set_judge(const match_recipe *recipe, const match_inputs *inputs, const neighbour_lists *got, finding *f) {
    if (!is_answered(recipe))
        return;
    const real_set *set = real_set_of(recipe->fill);
    neighbour_lists stored = {0};
    const cvp_status status = load_neighbours(recipe->fill, &stored);
    bool right = status.code == CVP_OK || finding_object(f, 1, 0, "no stored result: %s", status.message);
    for (int64_t query = 0; right && query < set->queries; query++)
        right = judge_query(inputs, got, &stored, query, f);
}
