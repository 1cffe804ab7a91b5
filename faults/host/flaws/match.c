/* Flaws of the matchers. */
#include "faults/host/pixels.h"

static const subject match = SUBJECT(match, query, distance);
static const subject knn = SUBJECT(knn, query, distance);
static const subject radius = SUBJECT(radius, query, distance);
static const subject distances = SUBJECT(distances, query, distance);

enum { MASK_TILE = 1024 };

static void leave_unfilled(const cvp_mat *index, const cvp_mat *distance, const cvp_mat *image, int64_t query,
                           int64_t slot) {
    set_value(index, query, slot, -1);
    set_value(distance, query, slot, (double)INFINITY);
    if (!cvp_is_empty(image))
        set_value(image, query, slot, -1);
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
