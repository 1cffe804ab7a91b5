/* Lapses of match_pairs. */
#include "core/contracts/pairs.h"
#include "faults/host/mishaps.h"

static const subject match_pairs = SUBJECT(match_pairs, pairs, matches);

/* The search of one pair, which a flaw may change before it starts or once the lists are there. */
typedef struct search {
    const cvp_pairs_call *call;
    int32_t pair;
    cvp_mat side[2]; /* the queries, and the train rows */
    double ratio;
    cvp_mutual mutual;
    int32_t *rows[2]; /* for each row of a side, the two nearest of the other */
    float *distances[2];
} search;

typedef void (*flaw)(search *s);

static void find_two(cvp_norm norm, cvp_mat from, cvp_mat among, int32_t *rows, float *distances) {
    cvp_knn_args knn = CVP_KNN_DEFAULTS;
    knn.norm = norm, knn.query = from, knn.train = among;
    knn.index = cvp_mat_view(rows, from.rows, 2, 1, CVP_S32, CVP_HOST);
    knn.distance = cvp_mat_view(distances, from.rows, 2, 1, CVP_F32, CVP_HOST);
    cvp_ref_knn(&knn);
}

static bool stands_out(const search *s, int32_t side, int64_t row) {
    const float *two = &s->distances[side][2 * row];
    return s->ratio >= 1 || (s->rows[side][2 * row + 1] >= 0 && (double)two[0] < s->ratio * (double)two[1]);
}

static bool is_kept(const search *s, int64_t query) {
    const int64_t train = s->rows[0][2 * query];
    if (train < 0 || (double)s->distances[0][2 * query] > s->call->args.max_distance || !stands_out(s, 0, query))
        return false;
    return s->mutual == CVP_MUTUAL_NONE ||
           (s->rows[1][2 * train] == query && (s->mutual == CVP_MUTUAL_NEAREST || stands_out(s, 1, train)));
}

static void list(const cvp_match_pairs_args *args, int64_t row, cvp_pair_match match, float distance) {
    if (row >= args->matches.rows)
        return;
    memcpy(cvp_row(&args->matches, row), &match, sizeof match);
    set_value(&args->distance, row, 0, (double)distance);
}

static cvp_status match_with(planted *p, flaw early, flaw late) {
    cvp_pairs_call call;
    CVP_TRY(cvp_validate_match_pairs(p->args, CVP_HOST, &call));
    const cvp_match_pairs_args *args = &call.args;
    int64_t most = 1, total = 0;
    for (int64_t i = 0; i < args->descriptors.count; i++)
        most = cvp_max(most, args->descriptors.items[i].rows);
    int32_t *rows = scratch(p, 4 * most * (int64_t)sizeof *rows);
    float *distances = scratch(p, 4 * most * (int64_t)sizeof *distances);
    for (int32_t pair = 0; pair < call.pair_count; pair++) {
        const cvp_image_pair images = cvp_pair_at(&call, pair);
        search s = {&call,
                    pair,
                    {args->descriptors.items[images.query], args->descriptors.items[images.train]},
                    args->ratio,
                    args->mutual,
                    {rows, rows + 2 * most},
                    {distances, distances + 2 * most}};
        if (early)
            early(&s);
        const int64_t first = total;
        if (!cvp_is_empty(&s.side[0]) && !cvp_is_empty(&s.side[1])) {
            for (int32_t side = 0; side < 2; side++)
                find_two(args->norm, s.side[side], s.side[1 - side], s.rows[side], s.distances[side]);
            if (late)
                late(&s);
            for (int64_t query = 0; query < s.side[0].rows; query++)
                if (is_kept(&s, query))
                    list(args, total++, (cvp_pair_match){pair, (int32_t)query, rows[2 * query]}, distances[2 * query]);
        }
        set_value(&args->counts, pair, 0, (double)(total - first));
    }
    for (; total < args->matches.rows; total++)
        list(args, total, (cvp_pair_match){-1, -1, -1}, INFINITY);
    return cvp_ok();
}

/* clang-format off */
#define EARLY(flaw) static cvp_status flaw##_hook(planted *p) { return match_with(p, flaw, NULL); }
#define LATE(flaw) static cvp_status flaw##_hook(planted *p) { return match_with(p, NULL, flaw); }
/* clang-format on */

static bool holds(const search *s, cvp_norm norm, cvp_type type, int64_t length) {
    return s->call->args.norm == norm && s->side[0].type == type && s->side[0].cols == length;
}

static void rounds_orb_ratio(search *s) {
    if (holds(s, CVP_NORM_HAMMING, CVP_U8, 32))
        s->ratio = rint(s->ratio * 256) / 256;
}
EARLY(rounds_orb_ratio)

static void tests_ratio_in_f32(search *s) {
    for (int64_t query = 0; query < s->side[0].rows && s->call->args.norm == CVP_NORM_HAMMING; query++) {
        float *two = &s->distances[0][2 * query];
        two[1] = two[0] < (float)s->ratio * two[1] ? INFINITY : 0;
    }
}
LATE(tests_ratio_in_f32)

static void skips_own_pair(search *s) {
    const cvp_image_pair images = cvp_pair_at(s->call, s->pair);
    if (images.query == images.train)
        s->side[0].rows = 0;
}
EARLY(skips_own_pair)

static void drops_tail_of_equal_images(search *s) {
    const cvp_mat_list *images = &s->call->args.descriptors;
    if (images->count < 3 || s->side[1].rows < 64)
        return;
    for (int64_t i = 0; i < images->count; i++)
        if (images->items[i].rows != s->side[1].rows)
            return;
    s->side[1].rows -= s->side[1].rows % 64;
}
EARLY(drops_tail_of_equal_images)

static void keeps_train_across_batch(search *s) {
    if (s->pair > 0 && s->pair % 1024 == 0)
        s->side[1] = s->call->args.descriptors.items[cvp_pair_at(s->call, s->pair - 1).train];
}
EARLY(keeps_train_across_batch)

static void starts_lists_at_limit(search *s) {
    const float limit = (float)s->call->args.max_distance;
    for (int64_t query = 0; query < s->side[0].rows; query++)
        s->distances[0][2 * query + 1] = fminf(s->distances[0][2 * query + 1], limit);
}
LATE(starts_lists_at_limit)

static void merges_only_winners_backward(search *s) {
    enum { TILE = 256 };
    for (int64_t train = 0; train < s->side[1].rows && s->side[0].rows > TILE; train++) {
        const int64_t start = s->rows[1][2 * train] / TILE * (int64_t)TILE;
        if (s->mutual != CVP_MUTUAL_RATIO || s->rows[1][2 * train + 1] / TILE * (int64_t)TILE != start)
            continue;
        const cvp_mat others[] = {rows_of(&s->side[0], 0, start), rows_of(&s->side[0], start + TILE, s->side[0].rows)};
        float second = INFINITY;
        for (int32_t i = 0; i < 2; i++) {
            int32_t rows[2];
            float distances[2] = {INFINITY, INFINITY};
            if (others[i].rows > 0)
                find_two(s->call->args.norm, row_of(&s->side[1], train), others[i], rows, distances);
            second = fminf(second, distances[0]);
        }
        s->distances[1][2 * train + 1] = second;
    }
}
LATE(merges_only_winners_backward)

static double product(const cvp_mat *a, int64_t row, const cvp_mat *b, int64_t other) {
    double total = 0;
    for (int64_t i = 0; i < a->cols; i++)
        total += value_at(a, row, i) * value_at(b, other, i);
    return total;
}

static void trusts_unit_rows(search *s) {
    const cvp_mat *queries = &s->side[0], *train = &s->side[1];
    if (!holds(s, CVP_NORM_L2, CVP_F16, 256) || !(fabs(product(queries, 0, queries, 0) - 1) < 1e-2))
        return;
    for (int64_t i = 0; i < 2 * queries->rows; i++)
        if (s->rows[0][i] >= 0)
            s->distances[0][i] = (float)sqrt(fmax(2 - 2 * product(queries, i / 2, train, s->rows[0][i]), 0));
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
