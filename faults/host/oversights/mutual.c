/* Oversights of match_pairs in its mutual check. Each changes what the two searches of a pair found. */
#include "faults/host/match/pair_search.h"
#include "faults/host/oversights/pairs.h"

static const subject match_pairs = SUBJECT(match_pairs, pairs, matches);

enum { QUERY_TILE = 128 };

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

static void merge_tile_winners(pair_search *s) {
    if (s->query.rows <= QUERY_TILE)
        return;
    forget(s->backward, s->train.rows);
    for (int64_t first = 0; first < s->query.rows; first += QUERY_TILE) {
        const cvp_mat tile = rows_of(&s->query, first, first + QUERY_TILE);
        find_neighbours(s, s->train, tile, s->spare);
        for (int64_t t = 0; t < s->train.rows; t++)
            if (s->spare.row[t][0] >= 0)
                offer(s->backward, t, first + s->spare.row[t][0], s->spare.distance[t][0]);
    }
}

static uint32_t packed_key(float distance, int32_t row) {
    uint32_t bits;
    memcpy(&bits, &distance, sizeof bits);
    return (bits & 0xffff0000U) | (uint32_t)row;
}

static void rank_by_packed_key(pair_search *s) {
    for (int64_t t = 0; s->query.rows <= UINT16_MAX && t < s->train.rows; t++) {
        int32_t *rows = s->backward.row[t];
        const float *distances = s->backward.distance[t];
        if (rows[1] >= 0 && packed_key(distances[1], rows[1]) < packed_key(distances[0], rows[0]))
            rows[0] = rows[1];
    }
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
    return match_with(p, NULL, merge_tile_winners);
}

static cvp_status packs_backward_key(planted *p) {
    return match_with(p, NULL, rank_by_packed_key);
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
