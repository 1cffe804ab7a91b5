/* Lapses of match_pairs. */
#include "faults/host/match/pair_search.h"
#include "faults/host/mishaps.h"

static const subject match_pairs = SUBJECT(match_pairs, pairs, matches);

/* clang-format off */
#define EARLY(flaw) static cvp_status flaw##_hook(planted *p) { return match_with(p, flaw, NULL); }
#define LATE(flaw) static cvp_status flaw##_hook(planted *p) { return match_with(p, NULL, flaw); }
/* clang-format on */

static bool holds(const pair_search *s, cvp_norm norm, cvp_type type, int64_t length) {
    return s->call->args.norm == norm && s->query.type == type && s->query.cols == length;
}

static void rounds_orb_ratio(pair_search *s) {
    if (holds(s, CVP_NORM_HAMMING, CVP_U8, 32))
        s->ratio = rint(s->ratio * 256) / 256;
}
EARLY(rounds_orb_ratio)

static void tests_ratio_in_f32(pair_search *s) {
    for (int64_t query = 0; query < s->query.rows && s->call->args.norm == CVP_NORM_HAMMING; query++) {
        float *two = s->forward.distance[query];
        two[1] = two[0] < (float)s->ratio * two[1] ? INFINITY : 0;
    }
}
LATE(tests_ratio_in_f32)

static void skips_own_pair(pair_search *s) {
    const cvp_image_pair images = cvp_pair_at(s->call, s->pair);
    if (images.query == images.train)
        s->query.rows = 0;
}
EARLY(skips_own_pair)

static void drops_tail_of_equal_images(pair_search *s) {
    const cvp_mat_list *images = &s->call->args.descriptors;
    if (images->count < 3 || s->train.rows < 64)
        return;
    for (int64_t i = 0; i < images->count; i++)
        if (images->items[i].rows != s->train.rows)
            return;
    s->train.rows -= s->train.rows % 64;
}
EARLY(drops_tail_of_equal_images)

static void keeps_train_across_batch(pair_search *s) {
    if (s->pair > 0 && s->pair % 1024 == 0)
        s->train = s->call->args.descriptors.items[cvp_pair_at(s->call, s->pair - 1).train];
}
EARLY(keeps_train_across_batch)

static void starts_lists_at_limit(pair_search *s) {
    const float limit = (float)s->call->args.max_distance;
    for (int64_t query = 0; query < s->query.rows; query++)
        s->forward.distance[query][1] = fminf(s->forward.distance[query][1], limit);
}
LATE(starts_lists_at_limit)

static void merges_only_winners_backward(pair_search *s) {
    enum { TILE = 256 };
    for (int64_t train = 0; train < s->train.rows && s->query.rows > TILE; train++) {
        const int64_t start = s->backward.row[train][0] / TILE * (int64_t)TILE;
        if (s->call->args.mutual != CVP_MUTUAL_RATIO || s->backward.row[train][1] / TILE * (int64_t)TILE != start)
            continue;
        const cvp_mat others[] = {rows_of(&s->query, 0, start), rows_of(&s->query, start + TILE, s->query.rows)};
        float second = INFINITY;
        for (int32_t i = 0; i < 2; i++) {
            if (others[i].rows == 0)
                continue;
            find_neighbours(s, row_of(&s->train, train), others[i], s->spare);
            second = fminf(second, s->spare.distance[0][0]);
        }
        s->backward.distance[train][1] = second;
    }
}
LATE(merges_only_winners_backward)

static double product(const cvp_mat *a, int64_t row, const cvp_mat *b, int64_t other) {
    double total = 0;
    for (int64_t i = 0; i < a->cols; i++)
        total += value_at(a, row, i) * value_at(b, other, i);
    return total;
}

static void trusts_unit_rows(pair_search *s) {
    const cvp_mat *queries = &s->query, *train = &s->train;
    if (!holds(s, CVP_NORM_L2, CVP_F16, 256) || !(fabs(product(queries, 0, queries, 0) - 1) < 1e-2))
        return;
    for (int64_t i = 0; i < 2 * queries->rows; i++)
        if (s->forward.row[i / 2][i % 2] >= 0)
            s->forward.distance[i / 2][i % 2] =
                (float)sqrt(fmax(2 - 2 * product(queries, i / 2, train, s->forward.row[i / 2][i % 2]), 0));
}
LATE(trusts_unit_rows)

/* clang-format off */
const fault pairs_lapses[] = {
    {"match_pairs-orb-ratio-8-places", &match_pairs, PRECISION, "rounds the ratio to 8 places for ORB",
     .instead = rounds_orb_ratio_hook},
    {"match_pairs-ratio-in-f32", &match_pairs, PRECISION, "multiplies Hamming distances by the ratio in f32",
     .instead = tests_ratio_in_f32_hook},
    {"match_pairs-own-pair-skipped", &match_pairs, SPECIAL_VALUES, "finds nothing between an image and itself",
     .instead = skips_own_pair_hook},
    {"match_pairs-equal-images-tail", &match_pairs, SHAPE_EDGE, "drops the last part tile if all images are as long",
     .instead = drops_tail_of_equal_images_hook},
    {"match_pairs-batch-keeps-train", &match_pairs, STALE_STATE, "starts a batch of 1,024 with the last one's train",
     .instead = keeps_train_across_batch_hook},
    {"match_pairs-second-at-limit", &match_pairs, CPU_DIVERGENCE, "starts the second distance at max_distance",
     .instead = starts_lists_at_limit_hook},
    {"match_pairs-back-tile-winners", &match_pairs, SHAPE_EDGE, "merges only the best of each 256 queries backward",
     .instead = merges_only_winners_backward_hook},
    {"match_pairs-unit-f16-by-product", &match_pairs, PRECISION, "reports 2 - 2 q.t for unit f16 rows of 256",
     .instead = trusts_unit_rows_hook},
    {0},
};
/* clang-format on */
