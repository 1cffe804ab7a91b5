/* Flaws of match_pairs. Most change one step of a plain search of each pair in both directions. */
#include "faults/host/match/pair_search.h"
#include "faults/host/pixels.h"

static const subject match_pairs = SUBJECT(match_pairs, pairs, matches);

enum { MMA_LONGEST = 512, TRAIN_TILE = 64 };

static const cvp_match_pairs_args *args_of(const planted *p) {
    return p->args;
}

static bool suits_matrix_units(const pair_search *s) {
    return s->call->args.norm == CVP_NORM_L2 && cvp_type_size(s->query.type) == 1 && s->query.cols <= MMA_LONGEST;
}

/* A thread of the matrix unit holds two adjacent columns, and offers only the better one. */
static void drop_adjacent_second(pair_search *s) {
    for (int64_t query = 0; suits_matrix_units(s) && query < s->query.rows; query++) {
        int32_t *row = s->forward.row[query];
        if (row[1] >= 0 && row[0] / 2 == row[1] / 2) {
            row[1] = row[2];
            s->forward.distance[query][1] = s->forward.distance[query][2];
        }
    }
}

static cvp_status loses_adjacent_second(planted *p) {
    return match_with(p, NULL, drop_adjacent_second);
}

static bool tests_hamming_ratio(const planted *p) {
    return args_of(p)->norm == CVP_NORM_HAMMING && args_of(p)->ratio < 1;
}

static void apply_whole_bound(pair_search *s) {
    for (int64_t query = 0; query < s->query.rows; query++) {
        const float *distance = s->forward.distance[query];
        if ((double)distance[0] >= floor(s->ratio * (double)distance[1]))
            s->forward.row[query][0] = -1;
    }
}

static cvp_status truncates_ratio_bound(planted *p) {
    return match_with(p, NULL, apply_whole_bound);
}

static bool looks_back(const planted *p) {
    return args_of(p)->mutual != CVP_MUTUAL_NONE;
}

static void cut_train_to_query_room(pair_search *s) {
    int64_t *most_query_rows = &s->remembered;
    for (int64_t pair = 0; s->pair == 0 && pair < s->call->pair_count; pair++)
        *most_query_rows =
            cvp_max(*most_query_rows, s->call->args.descriptors.items[cvp_pair_at(s->call, pair).query].rows);
    s->train.rows = cvp_min(s->train.rows, cvp_round_up(*most_query_rows, TRAIN_TILE));
}

static cvp_status sizes_room_by_queries(planted *p) {
    return match_with(p, cut_train_to_query_room, NULL);
}

static void drop_lone_query(pair_search *s) {
    if (s->query.rows < 2)
        s->query.rows = 0;
}

static cvp_status wants_two_queries(planted *p) {
    return match_with(p, drop_lone_query, NULL);
}

static bool holds_whole_f32(const cvp_mat *image) {
    for (int64_t row = 0; row < image->rows; row++)
        for (int64_t i = 0; i < image->cols; i++)
            if (image->type != CVP_F32 || value_at(image, row, i) != rint(value_at(image, row, i)))
                return false;
    return true;
}

/* As SIFT's are, which suggests the faster integer units. */
static bool all_are_whole_f32(const planted *p) {
    const cvp_mat_list *images = &args_of(p)->descriptors;
    for (int64_t i = 0; i < images->count; i++)
        if (!holds_whole_f32(&images->items[i]))
            return false;
    return args_of(p)->norm == CVP_NORM_L2 && images->count > 0;
}

static double as_byte(double value) {
    return clamped(value, 0, UINT8_MAX);
}

static void packs_into_bytes(planted *p) {
    cvp_mat_list *images = &((cvp_match_pairs_args *)p->args)->descriptors;
    cvp_mat *packed = scratch(p, images->count * (int64_t)sizeof *packed);
    for (int64_t i = 0; i < images->count; i++) {
        packed[i] = images->items[i];
        if (!cvp_is_empty(&packed[i]))
            map_copy(p, &packed[i], as_byte);
    }
    images->items = packed;
}

/* clang-format off */
const fault pairs_flaws[] = {
    {"match_pairs-adjacent-second-lost", &match_pairs, WARP_SYNC,
     "misses a second that shares a column pair with the nearest, for l2 on bytes", .instead = loses_adjacent_second},
    {"match_pairs-whole-hamming-bound", &match_pairs, PRECISION,
     "cuts the ratio times the second to a whole number of bits", .when = tests_hamming_ratio,
     .instead = truncates_ratio_bound},
    {"match_pairs-room-of-largest-query", &match_pairs, SIZE_LIMIT,
     "cuts train images to the room that the largest query image needs", .when = looks_back,
     .instead = sizes_room_by_queries},
    {"match_pairs-one-query-skipped", &match_pairs, SHAPE_EDGE, "skips a pair whose query image has one row",
     .instead = wants_two_queries},
    {"match_pairs-whole-floats-as-bytes", &match_pairs, SPECIAL_VALUES,
     "packs whole f32 values into bytes without checking their range", .when = all_are_whole_f32,
     .before = packs_into_bytes},
    {0},
};
/* clang-format on */
