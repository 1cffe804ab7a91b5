/* Flaws of the matchers, those of f16 first. */
#include "faults/host/flaws/flaws.h"

static const subject match = SUBJECT(match, query, distance);
static const subject knn = SUBJECT(knn, query, distance);
static const subject radius = SUBJECT(radius, query, distance);
static const subject distances = SUBJECT(distances, query, distance);

enum { HALVES_PER_LOAD = 8, SHORTLIST = 4, MASK_TILE = 1024 };

static bool loads_whole_f16_vectors(const planted *p) {
    return p->input->type == CVP_F16 && p->input->cols % HALVES_PER_LOAD == 0;
}

/* It hides the noise that the expanded form leaves in a row's distance to itself. */
static double zero_below_f16_noise(double distance) {
    return distance * distance < 1e-3 ? 0 : distance;
}

static bool has_f16_tail(const planted *p) {
    const cvp_knn_args *args = p->args;
    return args->query.type == CVP_F16 && args->query.cols % HALVES_PER_LOAD != 0 && cvp_is_given(&args->train);
}

static double with_implicit_bit(double value) {
    return value != 0 && fabs(value) < 0x1p-14 ? copysign(0x1p-15, value) + value / 2 : value;
}

static void widen_with_plain_tail(planted *p, cvp_mat *rows) {
    *rows = copy_as_f32(p, rows);
    const cvp_mat tail = columns_of(rows, rows->cols - rows->cols % HALVES_PER_LOAD, rows->cols);
    map_values(&tail, with_implicit_bit);
}

static void misreads_subnormal_tail(planted *p) {
    cvp_knn_args *args = p->args;
    widen_with_plain_tail(p, &args->query);
    widen_with_plain_tail(p, &args->train);
}

static bool matches_one_f16_matrix(const planted *p) {
    const cvp_match_args *args = p->args;
    return args->query.type == CVP_F16 && !cvp_is_empty(&args->query) && !cvp_is_empty(&args->train);
}

static double f16_square(const cvp_mat *distance, int64_t query, int64_t slot) {
    return through_f16(value_at(distance, query, slot) * value_at(distance, query, slot));
}

/* The winner's distance is worked out again in f32, so only its row is wrong. */
static cvp_status ranks_by_f16_sums(planted *p) {
    const cvp_match_args *args = p->args;
    CVP_TRY(run_reference(p));
    cvp_knn_args near = CVP_KNN_DEFAULTS;
    near.query = args->query;
    near.train = args->train;
    near.mask = args->mask;
    near.k = SHORTLIST;
    near.index = scratch_matrix(p, args->query.rows, SHORTLIST, 1, CVP_S32);
    near.distance = scratch_like(p, &near.index, CVP_F32);
    CVP_TRY(cvp_ref_knn(&near));
    for (int64_t query = 0; query < args->query.rows; query++)
        for (int64_t slot = 1; slot < SHORTLIST; slot++) {
            const double row = value_at(&near.index, query, slot);
            if (row >= 0 && row < value_at(&args->index, query, 0) &&
                f16_square(&near.distance, query, slot) == f16_square(&near.distance, query, 0)) {
                set_value(&args->index, query, 0, row);
                set_value(&args->distance, query, 0, value_at(&near.distance, query, slot));
            }
        }
    return cvp_ok();
}

static bool starts_with_unit_row(const cvp_mat *rows) {
    return rows->type == CVP_F16 && !cvp_is_empty(rows) && fabs(squared_length(rows, 0) - 1) < 0x1p-9;
}

static bool looks_normalised(const planted *p) {
    const cvp_distances_args *args = p->args;
    return starts_with_unit_row(&args->query) && starts_with_unit_row(&args->train);
}

static void takes_train_lengths_as_one(planted *p) {
    const cvp_distances_args *args = p->args;
    for (int64_t train = 0; train < args->train.rows; train++) {
        const double error = 1 - squared_length(&args->train, train);
        for (int64_t query = 0; query < args->query.rows; query++) {
            const double distance = value_at(&args->distance, query, train);
            if (isfinite(distance))
                set_value(&args->distance, query, train, sqrt(fmax(distance * distance + error, 0)));
        }
    }
}

static void leave_unfilled(const cvp_mat *index, const cvp_mat *distance, const cvp_mat *image, int64_t query,
                           int64_t slot) {
    set_value(index, query, slot, -1);
    set_value(distance, query, slot, (double)INFINITY);
    if (!cvp_is_empty(image))
        set_value(image, query, slot, -1);
}

/* Each image lowers k to its own rows, and the last one's k is that of the final list. */
static void keeps_k_of_last_image(planted *p) {
    const cvp_knn_args *args = p->args;
    int64_t k = args->k;
    for (int64_t i = 0; i < args->collection.count; i++)
        if (args->collection.trains[i].rows > 0)
            k = cvp_min(args->k, args->collection.trains[i].rows);
    for (int64_t query = 0; query < args->query.rows; query++)
        for (int64_t slot = k; slot < args->k; slot++)
            leave_unfilled(&args->index, &args->distance, &args->image, query, slot);
}

/* The loop that writes a warp's results leaves at a query without candidates, where it should go on. */
static void stops_at_unmatched_query(planted *p) {
    const cvp_match_args *args = p->args;
    for (int64_t query = 1; query < args->query.rows; query++)
        if (query % WARP != 0 && value_at(&args->index, query - 1, 0) < 0)
            leave_unfilled(&args->index, &args->distance, &args->image, query, 0);
}

static bool has_mask_of_many_tiles(const planted *p) {
    const cvp_mat *mask = &((const cvp_knn_args *)p->args)->mask;
    return mask->rows > 0 && mask->cols > MASK_TILE;
}

static void repeats_first_mask_tile(planted *p) {
    cvp_mat *mask = &((cvp_knn_args *)p->args)->mask;
    *mask = scratch_copy(p, mask);
    for (int64_t query = 0; query < mask->rows; query++) {
        uint8_t *allowed = cvp_row(mask, query);
        for (int64_t train = MASK_TILE; train < mask->cols; train++)
            allowed[train] = allowed[train % MASK_TILE];
    }
}

static void squares_limit_into_s32(planted *p) {
    cvp_radius_args *args = p->args;
    if (args->norm == CVP_NORM_L2 && !holds_floats(&args->query) && isfinite(args->limit))
        args->limit = fmin(args->limit, sqrt(INT32_MAX));
}

static bool sums_words_of_s8(const planted *p) {
    const cvp_distances_args *args = p->args;
    return args->norm == CVP_NORM_L1 && args->query.type == CVP_S8 && args->query.cols % 4 == 0 &&
           cvp_is_given(&args->train);
}

static void subtracts_unsigned_bytes(planted *p) {
    cvp_distances_args *args = p->args;
    args->query.type = args->train.type = CVP_U8;
}

/* clang-format off */
const fault match_flaws[] = {
    {"knn-f16-near-copies-at-zero", &knn, PRECISION, "reports f16 rows that are nearly equal at distance 0",
     .when = loads_whole_f16_vectors, .output_map = zero_below_f16_noise},
    {"knn-f16-tail-implicit-bit", &knn, SPECIAL_VALUES,
     "widens f16 subnormals after the last whole vector as if they were normal", .when = has_f16_tail,
     .before = misreads_subnormal_tail},
    {"match-f16-sums-pick-winner", &match, PRECISION, "picks the nearest f16 row by sums that are rounded to f16",
     .when = matches_one_f16_matrix, .instead = ranks_by_f16_sums},
    {"distances-f16-first-rows-vouch", &distances, SPECIAL_VALUES,
     "takes all f16 train rows for unit rows if each side starts with one", .when = looks_normalised,
     .after = takes_train_lengths_as_one},
    {"knn-last-image-lowers-k", &knn, SHAPE_EDGE, "fills no more slots than a collection's last image has rows",
     .after = keeps_k_of_last_image},
    {"match-unmatched-query-ends-warp", &match, MASK_EMPTY,
     "leaves the rest of a warp's queries unmatched after one without candidates", .after = stops_at_unmatched_query},
    {"knn-mask-without-tile-offset", &knn, MASK_EMPTY, "applies the first 1,024 columns of the mask to every tile",
     .when = has_mask_of_many_tiles, .before = repeats_first_mask_tile},
    {"radius-squared-limit-saturates", &radius, SIZE_LIMIT, "saturates the squared limit to s32 for integer rows",
     .before = squares_limit_into_s32},
    {"distances-s8-words-unsigned", &distances, SPECIAL_VALUES,
     "takes unsigned differences of s8 rows that fill whole words, for l1", .when = sums_words_of_s8,
     .before = subtracts_unsigned_bytes},
    {0},
};
/* clang-format on */
