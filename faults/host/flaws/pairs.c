/* Flaws of match_pairs. Most change one step of a plain search of each pair in both directions. */
#include "faults/host/pixels.h"

static const subject match_pairs = SUBJECT(match_pairs, pairs, matches);

enum { KEPT = 3, MMA_LONGEST = 512, TRAIN_TILE = 64 };

/* For each row of one side, its nearest rows of the other. */
typedef struct neighbours {
    int32_t (*row)[KEPT];
    float (*distance)[KEPT];
} neighbours;

typedef struct image_pair {
    int64_t query, train;
} image_pair;

typedef struct search {
    const cvp_match_pairs_args *args;
    int64_t pair, filled;
    image_pair images;
    cvp_mat query, train;
    neighbours forward, backward;
    int64_t staged_image; /* the query image that is believed to be on the device */
    cvp_mat staged;
    int64_t most_query_rows;
} search;

typedef void (*search_step)(search *s);

static const cvp_match_pairs_args *args_of(const planted *p) {
    return p->args;
}

static image_pair listed_pair(const cvp_match_pairs_args *args, int64_t pair) {
    return (image_pair){(int64_t)value_at(&args->pairs, pair, 0), (int64_t)value_at(&args->pairs, pair, 1)};
}

static image_pair pair_after(const cvp_match_pairs_args *args, int64_t pair, image_pair previous) {
    if (cvp_is_given(&args->pairs))
        return listed_pair(args, pair);
    if (previous.train + 1 < args->descriptors.count)
        return (image_pair){previous.query, previous.train + 1};
    return (image_pair){previous.query + 1, previous.query + 2};
}

static neighbours room_for(planted *p, int64_t rows) {
    return (neighbours){scratch_matrix(p, rows, KEPT, 1, CVP_S32).data, scratch_matrix(p, rows, KEPT, 1, CVP_F32).data};
}

static cvp_status find(cvp_norm norm, const cvp_mat *from, const cvp_mat *among, const neighbours *found) {
    cvp_knn_args knn = CVP_KNN_DEFAULTS;
    knn.norm = norm;
    knn.k = KEPT;
    knn.query = *from;
    knn.train = *among;
    knn.index = cvp_mat_view(found->row, from->rows, KEPT, 1, CVP_S32, CVP_HOST);
    knn.distance = cvp_mat_view(found->distance, from->rows, KEPT, 1, CVP_F32, CVP_HOST);
    return cvp_ref_knn(&knn);
}

static bool passes_ratio(const neighbours *of, int64_t row, double ratio) {
    return ratio >= 1 || (of->row[row][1] >= 0 && (double)of->distance[row][0] < ratio * (double)of->distance[row][1]);
}

static bool is_match(const search *s, int64_t query) {
    const cvp_match_pairs_args *args = s->args;
    const int32_t train = s->forward.row[query][0];
    if (train < 0 || !passes_ratio(&s->forward, query, args->ratio) ||
        (double)s->forward.distance[query][0] > args->max_distance)
        return false;
    if (args->mutual == CVP_MUTUAL_NONE)
        return true;
    return s->backward.row[train][0] == query &&
           (args->mutual == CVP_MUTUAL_NEAREST || passes_ratio(&s->backward, train, args->ratio));
}

static void append(search *s, cvp_pair_match match, float distance) {
    if (s->filled == s->args->matches.rows)
        return;
    memcpy(cvp_row(&s->args->matches, s->filled), &match, sizeof match);
    memcpy(cvp_row(&s->args->distance, s->filled++), &distance, sizeof distance);
}

static cvp_status match_one_pair(search *s, search_step searched) {
    int32_t *count = cvp_row(&s->args->counts, s->pair);
    *count = 0;
    if (cvp_is_empty(&s->query) || cvp_is_empty(&s->train))
        return cvp_ok();
    CVP_TRY(find(s->args->norm, &s->query, &s->train, &s->forward));
    if (s->args->mutual != CVP_MUTUAL_NONE)
        CVP_TRY(find(s->args->norm, &s->train, &s->query, &s->backward));
    if (searched)
        searched(s);
    for (int32_t query = 0; query < s->query.rows; query++)
        if (is_match(s, query)) {
            const cvp_pair_match match = {(int32_t)s->pair, query, s->forward.row[query][0]};
            append(s, match, s->forward.distance[query][0]);
            ++*count;
        }
    return cvp_ok();
}

/* `staged` may change a pair's images, and `searched` its neighbours. Either may be NULL. */
static cvp_status match_all_pairs(planted *p, search_step staged, search_step searched) {
    const cvp_match_pairs_args *args = p->args;
    const cvp_mat *images = args->descriptors.items;
    search s = {.args = args, .staged_image = -1};
    int64_t most_rows = 1;
    for (int64_t i = 0; i < args->descriptors.count; i++)
        most_rows = cvp_max(most_rows, images[i].rows);
    s.forward = room_for(p, most_rows);
    s.backward = room_for(p, most_rows);
    for (; s.pair < args->counts.rows; s.pair++) {
        s.images = pair_after(args, s.pair, s.images);
        s.query = images[s.images.query];
        s.train = images[s.images.train];
        if (staged)
            staged(&s);
        CVP_TRY(match_one_pair(&s, searched));
    }
    while (s.filled < args->matches.rows)
        append(&s, (cvp_pair_match){-1, -1, -1}, INFINITY);
    return cvp_ok();
}

static bool suits_matrix_units(const search *s) {
    return s->args->norm == CVP_NORM_L2 && cvp_type_size(s->query.type) == 1 && s->query.cols <= MMA_LONGEST;
}

/* A thread of the matrix unit holds two adjacent columns, and offers only the better one. */
static void drop_adjacent_second(search *s) {
    for (int64_t query = 0; suits_matrix_units(s) && query < s->query.rows; query++) {
        int32_t *row = s->forward.row[query];
        if (row[1] >= 0 && row[0] / 2 == row[1] / 2) {
            row[1] = row[2];
            s->forward.distance[query][1] = s->forward.distance[query][2];
        }
    }
}

static cvp_status loses_adjacent_second(planted *p) {
    return match_all_pairs(p, NULL, drop_adjacent_second);
}

static bool tests_hamming_ratio(const planted *p) {
    return args_of(p)->norm == CVP_NORM_HAMMING && args_of(p)->ratio < 1;
}

static void apply_whole_bound(search *s) {
    for (int64_t query = 0; query < s->query.rows; query++) {
        const float *distance = s->forward.distance[query];
        if ((double)distance[0] >= floor(s->args->ratio * (double)distance[1]))
            s->forward.row[query][0] = -1;
    }
}

static cvp_status truncates_ratio_bound(planted *p) {
    return match_all_pairs(p, NULL, apply_whole_bound);
}

static bool looks_back(const planted *p) {
    return args_of(p)->mutual != CVP_MUTUAL_NONE;
}

static void cut_train_to_query_room(search *s) {
    image_pair images = {0, 0};
    for (int64_t pair = 0; s->pair == 0 && pair < s->args->counts.rows; pair++) {
        images = pair_after(s->args, pair, images);
        s->most_query_rows = cvp_max(s->most_query_rows, s->args->descriptors.items[images.query].rows);
    }
    s->train.rows = cvp_min(s->train.rows, cvp_round_up(s->most_query_rows, TRAIN_TILE));
}

static cvp_status sizes_room_by_queries(planted *p) {
    return match_all_pairs(p, cut_train_to_query_room, NULL);
}

static void drop_lone_query(search *s) {
    if (s->query.rows < 2)
        s->query.rows = 0;
}

static cvp_status wants_two_queries(planted *p) {
    return match_all_pairs(p, drop_lone_query, NULL);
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
