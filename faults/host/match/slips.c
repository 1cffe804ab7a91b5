/* Slips of the kind that fast paths make, in matchers. */
#include "faults/host/reported.h"

static const subject of_match = MASKED_SUBJECT(match, query, distance);
static const subject of_knn = MASKED_SUBJECT(knn, query, distance);
static const subject of_radius = MASKED_SUBJECT(radius, query, distance);
static const subject of_distances = MASKED_SUBJECT(distances, query, distance);

static bool when_flattens_tall_mask_with_train(const planted *p) {
    const cvp_match_args *a = p->args;
    return has_mask(p) && a->query.rows > 64 && is_dense(&a->train);
}

static void flattens_tall_mask_with_train(planted *p) {
    cvp_match_args *a = p->args;
    a->mask.pitch = cvp_row_bytes(&a->mask);
}

static bool when_leaves_infinite_pairs_out_of_long_lists(const planted *p) {
    const cvp_knn_args *a = p->args;
    return a->k > 32;
}

static void leaves_infinite_pairs_out_of_long_lists(planted *p) {
    const cvp_knn_args *a = p->args;
    for (int64_t row = 0; row < a->distance.rows; row++)
        for (int64_t i = 0; i < row_values(&a->distance); i++)
            if (isinf(value_at(&a->distance, row, i))) {
                set_value(&a->index, row, i, -1);
                if (cvp_is_given(&a->image))
                    set_value(&a->image, row, i, -1);
            }
}

static bool when_skips_diagonal_of_self_search(const planted *p) {
    const cvp_knn_args *a = p->args;
    return !has_mask(p) && !input_is_empty(p) && a->query.data == a->train.data && a->query.rows == a->train.rows;
}

static void skips_diagonal_of_self_search(planted *p) {
    cvp_knn_args *a = p->args;
    a->mask = scratch_view(p, a->query.rows, a->train.rows, 1, CVP_U8);
    for (int64_t row = 0; row < a->mask.rows; row++)
        for (int64_t i = 0; i < row_values(&a->mask); i++)
            set_value(&a->mask, row, i, row != i);
}

static bool when_narrows_limit_for_l1(const planted *p) {
    const cvp_radius_args *a = p->args;
    return a->norm == CVP_NORM_L1;
}

static void narrows_limit_for_l1(planted *p) {
    cvp_radius_args *a = p->args;
    a->limit = through_f32(a->limit);
}

static bool when_counts_only_in_16_bits(const planted *p) {
    const cvp_radius_args *a = p->args;
    return a->index.cols == 0;
}

static void counts_only_in_16_bits(planted *p) {
    const cvp_radius_args *a = p->args;
    map_values(&a->count, low_16_bits);
}

static bool when_extends_sign_of_odd_s16(const planted *p) {
    const cvp_distances_args *a = p->args;
    return a->norm == CVP_NORM_HAMMING && a->query.type == CVP_S16 && a->query.cols % 2 == 1 && a->query.cols > 16 &&
           cvp_is_given(&a->train);
}

static void extends_sign_of_odd_s16(planted *p) {
    const cvp_distances_args *a = p->args;
    const int64_t last = a->query.cols - 1;
    for (int64_t row = 0; row < a->distance.rows; row++)
        for (int64_t i = 0; i < row_values(&a->distance); i++)
            if ((value_at(&a->query, row, last) < 0) != (value_at(&a->train, i, last) < 0))
                set_value(&a->distance, row, i, value_at(&a->distance, row, i) + 16);
}

static bool when_adds_infinity_for_mask(const planted *p) {
    return input_is_f32(p) && has_mask(p);
}

static cvp_status adds_infinity_for_mask(planted *p) {
    cvp_distances_args *a = p->args;
    const cvp_mat mask = a->mask;
    a->mask = (cvp_mat){0};
    CVP_TRY(run_reference(p));
    for (int64_t row = 0; row < mask.rows; row++)
        for (int64_t i = 0; i < row_values(&mask); i++)
            if (value_at(&mask, row, i) == 0)
                set_value(&a->distance, row, i, value_at(&a->distance, row, i) + HUGE_VAL);
    return cvp_ok();
}

const fault match_slips[] = {
    {"match-flattens-tall-mask-with-train", &of_match, ROI_PITCH,
     "the mask of more than 64 queries is read as dense when the train rows are",
     .when = when_flattens_tall_mask_with_train, .before = flattens_tall_mask_with_train},
    /* https://github.com/NVIDIA/cub/issues/642 */
    {"knn-leaves-infinite-pairs-out-of-long-lists", &of_knn, SPECIAL_VALUES,
     "lists over 32 long start full of infinity and admit only what is nearer",
     .when = when_leaves_infinite_pairs_out_of_long_lists, .after = leaves_infinite_pairs_out_of_long_lists},
    {"knn-skips-diagonal-of-self-search", &of_knn, ALIASING,
     "when query and train are one matrix, a row is not its own neighbour", .when = when_skips_diagonal_of_self_search,
     .before = skips_diagonal_of_self_search},
    {"radius-narrows-limit-for-l1", &of_radius, PRECISION,
     "the l1 limit is rounded to f32, which loses a pair just below it", .when = when_narrows_limit_for_l1,
     .before = narrows_limit_for_l1},
    /* https://github.com/mrecachinas/hexhamming/pull/48 */
    {"radius-counts-only-in-16-bits", &of_radius, SIZE_LIMIT, "the kernel that only counts has 16-bit counters",
     .when = when_counts_only_in_16_bits, .after = counts_only_in_16_bits},
    {"distances-extends-sign-of-odd-s16", &of_distances, SHAPE_EDGE,
     "the s16 left after the pairs of a long hamming row is widened with its sign",
     .when = when_extends_sign_of_odd_s16, .after = extends_sign_of_odd_s16},
    {"distances-adds-infinity-for-mask", &of_distances, MASK_EMPTY,
     "a mask adds infinity to the distance, so a masked NaN stays NaN", .when = when_adds_infinity_for_mask,
     .instead = adds_infinity_for_mask},
    {0}};
