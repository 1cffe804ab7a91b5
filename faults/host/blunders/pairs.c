/* Blunders of match_pairs. */
#include "core/contracts/pairs.h"
#include "faults/host/mishaps.h"

static const subject match_pairs = SUBJECT(match_pairs, pairs, matches);

/* One pair's matches, while a flaw works on them. */
typedef struct pair_work {
    planted *p;
    const cvp_pairs_call *call;
    int32_t pair;
    cvp_mat images[2];         /* query and train */
    cvp_match_pairs_args args; /* for those two alone */
    cvp_pair_match *matches;   /* one whose train row is negative is dropped */
    float *distances;
    int32_t count;
} pair_work;

static cvp_status find_matches(pair_work *w) {
    const int64_t capacity = cvp_max(w->images[0].rows, 1);
    w->matches = scratch(w->p, capacity * (int64_t)sizeof *w->matches);
    w->distances = scratch(w->p, capacity * (int64_t)sizeof *w->distances);
    w->args.descriptors = (cvp_mat_list){w->images, 2};
    w->args.pairs = (cvp_mat){0};
    w->args.matches = cvp_mat_view(w->matches, capacity, 3, 1, CVP_S32, CVP_HOST);
    w->args.distance = cvp_mat_view(w->distances, capacity, 1, 1, CVP_F32, CVP_HOST);
    w->args.counts = cvp_mat_view(&w->count, 1, 1, 1, CVP_S32, CVP_HOST);
    return cvp_ref_match_pairs(&w->args);
}

static void put_match(const cvp_match_pairs_args *args, int64_t row, cvp_pair_match match, float distance) {
    if (row >= args->matches.rows)
        return;
    memcpy(cvp_row(&args->matches, row), &match, sizeof match);
    memcpy(cvp_row(&args->distance, row), &distance, sizeof distance);
}

/* The whole call, with `find` for each pair that has rows on both sides. */
static cvp_status match_each(planted *p, cvp_status (*find)(pair_work *w)) {
    cvp_pairs_call call;
    CVP_TRY(cvp_validate_match_pairs(p->args, CVP_HOST, &call));
    const cvp_mat *images = call.args.descriptors.items;
    int64_t total = 0;
    for (int32_t pair = 0; pair < call.pair_count; pair++) {
        const cvp_image_pair at = cvp_pair_at(&call, pair);
        pair_work w = {p, &call, pair, {images[at.query], images[at.train]}, .args = call.args};
        if (!cvp_is_empty(&w.images[0]) && !cvp_is_empty(&w.images[1]))
            CVP_TRY(find(&w));
        const int64_t first = total;
        for (int32_t i = 0; i < w.count; i++)
            if (w.matches[i].train >= 0)
                put_match(&call.args, total++, (cvp_pair_match){pair, w.matches[i].query, w.matches[i].train},
                          w.distances[i]);
        *(int32_t *)cvp_row(&call.args.counts, pair) = (int32_t)(total - first);
    }
    for (; total < call.args.matches.rows; total++)
        put_match(&call.args, total, (cvp_pair_match){-1, -1, -1}, INFINITY);
    return cvp_ok();
}

static const cvp_match_pairs_args *args_of(const planted *p) {
    return p->args;
}

/* The first image that has rows. */
static cvp_mat sample_image(const planted *p) {
    const cvp_mat_list *images = &args_of(p)->descriptors;
    for (int64_t i = 0; i < images->count; i++)
        if (!cvp_is_empty(&images->items[i]))
            return images->items[i];
    return (cvp_mat){0};
}

static bool matches_rows_of(const planted *p, cvp_type type, int64_t length, cvp_norm norm) {
    const cvp_mat image = sample_image(p);
    return image.type == type && image.cols == length && args_of(p)->norm == norm;
}

/* Puts a copy of the list of images in the arguments. */
static cvp_mat *own_images(planted *p) {
    cvp_mat_list *list = &((cvp_match_pairs_args *)p->args)->descriptors;
    cvp_mat *copy = scratch(p, list->count * (int64_t)sizeof *copy);
    for (int64_t i = 0; i < list->count; i++)
        copy[i] = list->items[i];
    list->items = copy;
    return copy;
}

/* From one row to every row of an image. */
static cvp_status measure(const pair_work *w, cvp_mat row, const cvp_mat *image, float *distances) {
    cvp_distances_args args = CVP_DISTANCES_DEFAULTS;
    args.norm = w->args.norm, args.query = row, args.train = *image;
    args.distance = cvp_mat_view(distances, 1, image->rows, 1, CVP_F32, CVP_HOST);
    return cvp_ref_distances(&args);
}

static void narrows_ratio(planted *p) {
    cvp_match_pairs_args *args = p->args;
    args->ratio = through_f32(args->ratio);
}

static void clamps_features(planted *p) {
    enum { MOST_FEATURES = 8192 };
    cvp_mat *images = own_images(p);
    for (int64_t i = 0; i < args_of(p)->descriptors.count; i++)
        images[i].rows = cvp_min(images[i].rows, MOST_FEATURES);
}

static bool has_equal_images(const planted *p) {
    const cvp_mat_list *images = &args_of(p)->descriptors;
    for (int64_t i = 1; i < images->count; i++)
        if (images->items[i].rows != images->items[0].rows)
            return false;
    return true;
}

static void shares_first_pitch(planted *p) {
    cvp_mat *images = own_images(p);
    for (int64_t i = 1; i < args_of(p)->descriptors.count; i++)
        borrow_pitch(&images[i], &images[0]);
}

enum { GRID_DEPTH = 65535 };

static bool has_pairs_past_grid(const planted *p) {
    return args_of(p)->counts.rows > GRID_DEPTH;
}

static cvp_status find_within_grid(pair_work *w) {
    return w->pair < GRID_DEPTH ? find_matches(w) : cvp_ok();
}

static cvp_status stops_at_grid(planted *p) {
    return match_each(p, find_within_grid);
}

static bool checks_nearest_back(const planted *p) {
    return args_of(p)->mutual == CVP_MUTUAL_NEAREST;
}

static int by_query(const void *a, const void *b) {
    return ((const cvp_pair_match *)a)->query - ((const cvp_pair_match *)b)->query;
}

static cvp_status find_or_mirror(pair_work *w) {
    const cvp_image_pair now = cvp_pair_at(w->call, w->pair), last = cvp_pair_at(w->call, w->pair - (w->pair > 0));
    if (now.query == now.train || now.query != last.train || now.train != last.query)
        return find_matches(w);
    const cvp_mat queries = w->images[0];
    w->images[0] = w->images[1], w->images[1] = queries;
    CVP_TRY(find_matches(w));
    float *by_row = scratch(w->p, queries.rows * (int64_t)sizeof *by_row);
    for (int32_t i = 0; i < w->count; i++) {
        w->matches[i] = (cvp_pair_match){0, w->matches[i].train, w->matches[i].query};
        by_row[w->matches[i].query] = w->distances[i];
    }
    qsort(w->matches, (size_t)w->count, sizeof *w->matches, by_query);
    for (int32_t i = 0; i < w->count; i++)
        w->distances[i] = by_row[w->matches[i].query];
    return cvp_ok();
}

static cvp_status mirrors_reversed_pairs(planted *p) {
    return match_each(p, find_or_mirror);
}

static cvp_status find_among_survivors(pair_work *w) {
    w->args.mutual = CVP_MUTUAL_NONE;
    CVP_TRY(find_matches(w));
    int32_t *winner = scratch(w->p, w->images[1].rows * (int64_t)sizeof *winner); /* counted from 1 */
    for (int32_t i = 0; i < w->count; i++) {
        int32_t *best = &winner[w->matches[i].train];
        if (*best == 0 || w->distances[i] < w->distances[*best - 1])
            *best = i + 1;
    }
    for (int32_t i = 0; i < w->count; i++)
        if (winner[w->matches[i].train] != i + 1)
            w->matches[i].train = -1;
    return cvp_ok();
}

static cvp_status checks_survivors_alone(planted *p) {
    return match_each(p, find_among_survivors);
}

static bool cross_checks_sift(const planted *p) {
    return checks_nearest_back(p) && matches_rows_of(p, CVP_U8, 128, CVP_NORM_L2);
}

static cvp_status find_by_least_distance(pair_work *w) {
    w->args.mutual = CVP_MUTUAL_NONE;
    CVP_TRY(find_matches(w));
    float *back = scratch(w->p, w->images[0].rows * (int64_t)sizeof *back);
    for (int32_t i = 0; i < w->count; i++) {
        CVP_TRY(measure(w, row_of(&w->images[1], w->matches[i].train), &w->images[0], back));
        for (int64_t query = 0; query < w->images[0].rows; query++)
            if (back[query] < w->distances[i])
                w->matches[i].train = -1;
    }
    return cvp_ok();
}

static cvp_status compares_distances_back(planted *p) {
    return match_each(p, find_by_least_distance);
}

static bool tests_ratio_of_orb(const planted *p) {
    return args_of(p)->ratio < 1 && args_of(p)->mutual != CVP_MUTUAL_RATIO &&
           matches_rows_of(p, CVP_U8, 32, CVP_NORM_HAMMING);
}

static cvp_status find_with_best_of_lanes(pair_work *w) {
    const double ratio = w->args.ratio;
    w->args.ratio = 1;
    CVP_TRY(find_matches(w));
    float *ahead = scratch(w->p, w->images[1].rows * (int64_t)sizeof *ahead);
    for (int32_t i = 0; i < w->count; i++) {
        CVP_TRY(measure(w, row_of(&w->images[0], w->matches[i].query), &w->images[1], ahead));
        float second = INFINITY;
        for (int64_t row = 0; row < w->images[1].rows; row++)
            if (row % WARP != w->matches[i].train % WARP)
                second = fminf(second, ahead[row]);
        if (isinf(second) || (double)w->distances[i] >= ratio * (double)second)
            w->matches[i].train = -1;
    }
    return cvp_ok();
}

static cvp_status keeps_one_per_lane(planted *p) {
    return match_each(p, find_with_best_of_lanes);
}

static bool matches_superpoint(const planted *p) {
    return matches_rows_of(p, CVP_F32, 256, CVP_NORM_L2) || matches_rows_of(p, CVP_F16, 256, CVP_NORM_L2);
}

static cvp_status find_among_padding(pair_work *w) {
    enum { TILE = 64 };
    const cvp_mat train = w->images[1];
    w->images[1] = scratch_matrix(w->p, cvp_round_up(train.rows, TILE), train.cols, 1, train.type);
    copy_view(&w->images[1], &train);
    CVP_TRY(find_matches(w));
    for (int32_t i = 0; i < w->count; i++)
        if (w->matches[i].train >= train.rows)
            w->matches[i].train = -1;
    return cvp_ok();
}

static cvp_status pads_with_zero_rows(planted *p) {
    return match_each(p, find_among_padding);
}

static bool limits_u8_l2(const planted *p) {
    return sample_image(p).type == CVP_U8 && args_of(p)->norm == CVP_NORM_L2 && isfinite(args_of(p)->max_distance);
}

static cvp_status find_within_square(pair_work *w) {
    CVP_TRY(find_matches(w));
    for (int32_t i = 0; i < w->count; i++) {
        const uint8_t *a = cvp_row(&w->images[0], w->matches[i].query),
                      *b = cvp_row(&w->images[1], w->matches[i].train);
        int32_t sum = 0;
        for (int64_t col = 0; col < w->images[0].cols; col++)
            sum += (a[col] - b[col]) * (a[col] - b[col]);
        if (sum > w->args.max_distance * w->args.max_distance)
            w->matches[i].train = -1;
    }
    return cvp_ok();
}

static cvp_status squares_limit(planted *p) {
    return match_each(p, find_within_square);
}

/* clang-format off */
const fault pairs_blunders[] = {
    {"match_pairs-narrowed-ratio", &match_pairs, PRECISION, "passes the ratio to its kernel as f32",
     .before = narrows_ratio},
    {"match_pairs-most-features", &match_pairs, SIZE_LIMIT, "takes the first 8,192 rows of an image",
     .before = clamps_features},
    {"match_pairs-batch-pitch", &match_pairs, ROI_PITCH, "gives images of equal size the first one's pitch",
     .when = has_equal_images, .before = shares_first_pitch},
    {"match_pairs-grid-depth", &match_pairs, SIZE_LIMIT, "matches the first 65,535 pairs",
     .when = has_pairs_past_grid, .instead = stops_at_grid},
    {"match_pairs-mirrored-pair", &match_pairs, ORDER_DEPENDENCE, "mirrors the matches of (i, j) if (j, i) comes next",
     .when = checks_nearest_back, .instead = mirrors_reversed_pairs},
    {"match_pairs-among-survivors", &match_pairs, CPU_DIVERGENCE, "looks back only at queries that chose the row",
     .when = checks_nearest_back, .instead = checks_survivors_alone},
    {"match_pairs-sift-ties-back", &match_pairs, CPU_DIVERGENCE, "checks SIFT back by distance, so all of a tie pass",
     .when = cross_checks_sift, .instead = compares_distances_back},
    {"match_pairs-orb-lane-second", &match_pairs, WARP_SYNC, "loses ORB's second if one lane holds the nearest two",
     .when = tests_ratio_of_orb, .instead = keeps_one_per_lane},
    {"match_pairs-padded-tile", &match_pairs, SHAPE_EDGE, "lets the zeros that pad a tile of 256 floats compete",
     .when = matches_superpoint, .instead = pads_with_zero_rows},
    {"match_pairs-squared-limit", &match_pairs, PRECISION, "holds u8 sums to the square of max_distance",
     .when = limits_u8_l2, .instead = squares_limit},
    {0},
};
/* clang-format on */
