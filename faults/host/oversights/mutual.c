/* Oversights of match_pairs in its mutual check. Each changes what the two searches of a pair found. */
#include "faults/host/oversights/pairs.h"

static const subject match_pairs = SUBJECT(match_pairs, pairs, matches);

enum { QUERY_TILE = 128, FRAGMENT_ROWS = 16 };

/* The two nearest of each row. */
typedef struct neighbours {
    int32_t (*row)[2];
    float (*distance)[2];
} neighbours;

typedef struct pair_search {
    cvp_norm norm;
    cvp_mat pairs, query, train;
    int64_t pair;
    neighbours forward, backward, spare;
    void *padded_query; /* room for any image in whole fragments */
} pair_search;

typedef cvp_status (*search_flaw)(const pair_search *s);

static neighbours room_for(planted *p, int64_t rows) {
    return (neighbours){scratch(p, rows * (int64_t)sizeof(int32_t[2])), scratch(p, rows * (int64_t)sizeof(float[2]))};
}

static cvp_status find_two(cvp_norm norm, const cvp_mat *from, const cvp_mat *among, neighbours found) {
    cvp_knn_args knn = CVP_KNN_DEFAULTS;
    knn.norm = norm, knn.query = *from, knn.train = *among;
    knn.index = cvp_mat_view(found.row, from->rows, 2, 1, CVP_S32, CVP_HOST);
    knn.distance = cvp_mat_view(found.distance, from->rows, 2, 1, CVP_F32, CVP_HOST);
    return cvp_ref_knn(&knn);
}

static bool is_distinct(neighbours found, int64_t of, double ratio) {
    return ratio >= 1 ||
           (found.row[of][1] >= 0 && (double)found.distance[of][0] < ratio * (double)found.distance[of][1]);
}

static bool is_match(const cvp_match_pairs_args *args, const pair_search *s, int64_t query) {
    const int32_t train = s->forward.row[query][0];
    return train >= 0 && is_distinct(s->forward, query, args->ratio) &&
           (double)s->forward.distance[query][0] <= args->max_distance && s->backward.row[train][0] == query &&
           (args->mutual != CVP_MUTUAL_RATIO || is_distinct(s->backward, train, args->ratio));
}

static void write_match(const cvp_match_pairs_args *args, int64_t slot, cvp_pair_match match, float distance) {
    if (slot >= args->matches.rows)
        return;
    memcpy(cvp_row(&args->matches, slot), &match, sizeof match);
    memcpy(cvp_row(&args->distance, slot), &distance, sizeof distance);
}

static pair_search start_search(planted *p) {
    const cvp_mat_list *images = &pair_args(p)->descriptors;
    int64_t rows = 0, row_bytes = 0;
    for (int64_t i = 0; i < images->count; i++) {
        rows = cvp_max(rows, images->items[i].rows);
        row_bytes = cvp_max(row_bytes, cvp_row_bytes(&images->items[i]));
    }
    return (pair_search){.norm = pair_args(p)->norm,
                         .pairs = listed_pairs(p),
                         .forward = room_for(p, rows),
                         .backward = room_for(p, rows),
                         .spare = room_for(p, rows),
                         .padded_query = scratch(p, cvp_round_up(rows, FRAGMENT_ROWS) * row_bytes)};
}

static cvp_status match_mutually(planted *p, search_flaw flaw) {
    const cvp_match_pairs_args *args = p->args;
    pair_search s = start_search(p);
    int64_t slot = 0;
    for (; s.pair < s.pairs.rows; s.pair++) {
        const int32_t *ends = cvp_row(&s.pairs, s.pair);
        const int64_t first_slot = slot;
        s.query = args->descriptors.items[ends[0]], s.train = args->descriptors.items[ends[1]];
        if (s.query.rows > 0 && s.train.rows > 0) {
            CVP_TRY(find_two(s.norm, &s.query, &s.train, s.forward));
            CVP_TRY(find_two(s.norm, &s.train, &s.query, s.backward));
            CVP_TRY(flaw(&s));
            for (int32_t q = 0; q < s.query.rows; q++)
                if (is_match(args, &s, q))
                    write_match(args, slot++, (cvp_pair_match){(int32_t)s.pair, q, s.forward.row[q][0]},
                                s.forward.distance[q][0]);
        }
        set_value(&args->counts, s.pair, 0, (double)(slot - first_slot));
    }
    for (; slot < args->matches.rows; slot++)
        write_match(args, slot, (cvp_pair_match){-1, -1, -1}, INFINITY);
    return cvp_ok();
}

static void forget(neighbours found, int64_t rows) {
    for (int64_t i = 0; i < 2 * rows; i++)
        found.row[i / 2][i % 2] = -1, found.distance[i / 2][i % 2] = INFINITY;
}

/* Rows must be offered in rising order, for ties. */
static void offer(neighbours found, int64_t to, int64_t row, float distance) {
    int32_t *rows = found.row[to];
    float *distances = found.distance[to];
    if (rows[0] < 0 || distance < distances[0]) {
        rows[1] = rows[0], distances[1] = distances[0];
        rows[0] = (int32_t)row, distances[0] = distance;
    } else if (rows[1] < 0 || distance < distances[1]) {
        rows[1] = (int32_t)row, distances[1] = distance;
    }
}

static cvp_status merge_tile_winners(const pair_search *s) {
    if (s->query.rows <= QUERY_TILE)
        return cvp_ok();
    forget(s->backward, s->train.rows);
    for (int64_t first = 0; first < s->query.rows; first += QUERY_TILE) {
        const cvp_mat tile = rows_of(&s->query, first, first + QUERY_TILE);
        CVP_TRY(find_two(s->norm, &s->train, &tile, s->spare));
        for (int64_t t = 0; t < s->train.rows; t++)
            if (s->spare.row[t][0] >= 0)
                offer(s->backward, t, first + s->spare.row[t][0], s->spare.distance[t][0]);
    }
    return cvp_ok();
}

static uint32_t packed_key(float distance, int32_t row) {
    uint32_t bits;
    memcpy(&bits, &distance, sizeof bits);
    return (bits & 0xffff0000U) | (uint32_t)row;
}

static cvp_status rank_by_packed_key(const pair_search *s) {
    for (int64_t t = 0; s->query.rows <= UINT16_MAX && t < s->train.rows; t++) {
        int32_t *rows = s->backward.row[t];
        const float *distances = s->backward.distance[t];
        if (rows[1] >= 0 && packed_key(distances[1], rows[1]) < packed_key(distances[0], rows[0]))
            rows[0] = rows[1];
    }
    return cvp_ok();
}

static bool checks_nearest(const planted *p) {
    return pair_args(p)->mutual == CVP_MUTUAL_NEAREST;
}

static bool checks_ratio_both_ways(const planted *p) {
    return pair_args(p)->mutual == CVP_MUTUAL_RATIO;
}

static bool checks_nearest_of_floats(const planted *p) {
    return checks_nearest(p) && !has_integer_rows(&pair_args(p)->descriptors);
}

static cvp_status keeps_one_query_a_tile(planted *p) {
    return match_mutually(p, merge_tile_winners);
}

static cvp_status packs_backward_key(planted *p) {
    return match_mutually(p, rank_by_packed_key);
}

/* clang-format off */
const fault mutual_oversights[] = {
    {"match_pairs-backward-second-from-other-tile", &match_pairs, SIZE_LIMIT,
     "loses a train row's second query if it shares a tile with the nearest",
     .when = checks_ratio_both_ways, .instead = keeps_one_query_a_tile},
    {"match_pairs-backward-key-in-one-word", &match_pairs, PRECISION,
     "ranks a train row's queries by the upper half of their float distances",
     .when = checks_nearest_of_floats, .instead = packs_backward_key},
    {0},
};
/* clang-format on */
