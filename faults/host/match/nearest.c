/* Faults of match and knn. */
#include <math.h>
#include <stdlib.h>

#include "faults/host/match/search.h"
#include "faults/host/sets.h"

static const subject match = MASKED_SUBJECT(match, train, index);
static const subject knn = MASKED_SUBJECT(knn, train, distance);

static double wrapped_score(row_pair pair) {
    return pair.norm == CVP_NORM_L1 ? (int32_t)(uint32_t)(uint64_t)exact_score(pair) : exact_score(pair);
}

static cvp_status sums_in_s32(planted *p) {
    return run_search(p, (flawed_search){.score = wrapped_score});
}

static bool has_s32_descriptors(const planted *p) {
    return match_call_of(p).query.type == CVP_S32;
}

static cvp_status expands_norms(planted *p) {
    return run_search(p, (flawed_search){.score = expanded_score});
}

static cvp_status takes_last_tie(planted *p) {
    return run_search(p, (flawed_search){.later_wins_ties = true});
}

static double infinite_as_nan(row_pair pair) {
    const double score = exact_score(pair);
    return isinf(score) ? (double)NAN : score;
}

static cvp_status drops_infinite(planted *p) {
    return run_search(p, (flawed_search){.score = infinite_as_nan});
}

static bool has_f32_descriptors(const planted *p) {
    return match_call_of(p).query.type == CVP_F32;
}

static void skips_empty_images(planted *p) {
    const cvp_match_call call = match_call_of(p);
    for (int64_t query = 0; call.collection.trains && query < call.query.rows; query++) {
        int32_t *image = cvp_row(&call.image, query);
        for (int32_t earlier = *image - 1; earlier >= 0; earlier--)
            *image -= cvp_image_train(&call, earlier)->rows == 0;
    }
}

static bool has_no_train_rows(const planted *p) {
    return match_call_of(p).train_rows == 0;
}

static void wraps_mask_offset(planted *p) {
    cvp_match_args *args = p->args;
    if (!has_mask(p) || cvp_span_bytes(&args->mask) <= INT32_MAX)
        return;
    const int64_t first = INT32_MAX / args->mask.pitch + 1, end = args->query.rows;
    args->query = rows_of(&args->query, first, end);
    args->index = rows_of(&args->index, first, end);
    args->distance = rows_of(&args->distance, first, end);
    args->image = rows_of(&args->image, first, end);
    args->mask.rows = args->query.rows;
    args->mask.data = (uint8_t *)args->mask.data + (first * args->mask.pitch & INT32_MAX);
    run_reference(p);
}

static bool wants_two(const planted *p) {
    return match_call_of(p).slots == 2;
}

/* A new best replaces the old one, which should have become the second. */
static int64_t forget_displaced(const cvp_match_call *call, found_row *rows, int64_t count) {
    (void)call;
    int64_t kept = cvp_min(count, 1);
    for (int64_t i = 1; i < count; i++)
        rows[rows[i].score < rows[0].score ? 0 : kept++] = rows[i];
    return kept;
}

static cvp_status loses_second(planted *p) {
    return run_search(p, (flawed_search){.keep = forget_displaced});
}

static double f32_score(row_pair pair) {
    return through_f32(exact_score(pair));
}

static bool has_wide_l1(const planted *p) {
    const cvp_match_call call = match_call_of(p);
    return call.norm == CVP_NORM_L1 && call.query.type == CVP_S32;
}

static cvp_status ranks_in_f32(planted *p) {
    return run_search(p, (flawed_search){.score = f32_score});
}

static bool has_signed_hamming(const planted *p) {
    const cvp_match_call call = match_call_of(p);
    return call.norm == CVP_NORM_HAMMING && (call.query.type == CVP_S8 || call.query.type == CVP_S16);
}

static double widened_score(row_pair pair) {
    pair.type = CVP_S32;
    return exact_score(pair);
}

static cvp_status extends_signs(planted *p) {
    return run_search(p, (flawed_search){.score = widened_score});
}

static double nan_as_infinite(row_pair pair) {
    const double score = exact_score(pair);
    return isnan(score) ? HUGE_VAL : score;
}

static cvp_status lists_nan(planted *p) {
    return run_search(p, (flawed_search){.score = nan_as_infinite});
}

static int by_rough_score(const void *first, const void *second) {
    const found_row *a = first, *b = second;
    const double keys[][2] = {{a->rough, b->rough}, {a->image, b->image}, {a->row, b->row}};
    for (int32_t i = 0; i < CVP_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static int64_t keep_roughly_nearest(const cvp_match_call *call, found_row *rows, int64_t count) {
    qsort(rows, (size_t)count, sizeof *rows, by_rough_score);
    return cvp_min(count, call->slots + 32);
}

static cvp_status reranks_shortlist(planted *p) {
    return run_search(p, (flawed_search){.rough = expanded_score, .keep = keep_roughly_nearest});
}

static double half_difference_score(row_pair pair) {
    double sum = 0;
    for (int64_t i = 0; i < pair.length; i++) {
        const double difference = through_f16(pair.query[i] - pair.train[i]);
        sum += difference * difference;
    }
    return sum;
}

static cvp_status subtracts_in_f16(planted *p) {
    return run_search(p, (flawed_search){.score = half_difference_score});
}

static void drops_element_129(planted *p) {
    cvp_knn_args *args = p->args;
    if (args->query.cols == 129 && args->train.cols == 129)
        args->query.cols = args->train.cols = 128;
}

static void drops_last_full_tile(planted *p) {
    if (p->input->rows % 256 == 0 && p->input->rows > 0) {
        p->input->rows -= 32;
        *p->mask = columns_of(p->mask, 0, p->input->rows);
    }
}

static void zeroes_last_queries(planted *p) {
    const cvp_mat last = rows_of(p->output, cvp_max(p->output->rows / 8 * 8, 256), p->output->rows);
    clear_view(&last);
}

static cvp_mat slots_past_512(const cvp_mat *view) {
    return columns_of(view, 512, view->cols);
}

static void swaps_a_tie(planted *p) {
    const cvp_match_call call = match_call_of(p);
    for (int64_t query = 0; call.slots > 1 && !call.collection.trains && query < call.query.rows; query++) {
        int32_t *index = cvp_row(&call.index, query);
        if (index[1] >= 0 && value_at(&call.distance, query, 0) == value_at(&call.distance, query, 1)) {
            const int32_t first = index[0];
            index[0] = index[1];
            index[1] = first;
            return;
        }
    }
}

/* clang-format off */
const fault nearest_faults[] = {
    {"match-s32-sum", &match, SPECIAL_VALUES, "sums l1 distances of s32 in 32 bits, so that far rows seem near",
     .when = has_s32_descriptors, .instead = sums_in_s32},
    {"match-norm-expansion", &match, PRECISION, "ranks by |q|^2 + |t|^2 - 2 q.t in f32",
     .when = is_f32_l2, .instead = expands_norms},
    {"match-last-tie", &match, ORDER_DEPENDENCE, "names the last of equally near rows", .instead = takes_last_tie},
    {"match-infinite-dropped", &match, SPECIAL_VALUES, "takes a row at distance +inf for no candidate",
     .when = has_f32_descriptors, .instead = drops_infinite},
    {"match-16-bit-index", &match, SIZE_LIMIT, "packs the index into 16 bits", .output_map = low_16_bits},
    {"match-grid-limit", &match, SIZE_LIMIT, "writes no index after 65,535 queries", .unwritten = rows_past_grid},
    {"match-signed-mask", &match, MASK_EMPTY, "reads mask bytes as signed", .mask_map = as_signed_byte},
    {"match-empty-image", &match, SHAPE_EDGE, "does not count empty images", .after = skips_empty_images},
    {"match-no-train", &match, STALE_STATE, "leaves the old outputs when there is no train row",
     .when = has_no_train_rows, .instead = ignores_call},
    {"match-shared-norm", &match, SHARED_STATE, "keeps the norm in a global", .shared = FIELD(match, norm)},
    {"match-mask-offset", &match, SIZE_LIMIT, "finds a mask's row by an offset of 31 bits",
     .after = wraps_mask_offset, .needs_huge = true},

    {"knn-second-lost", &knn, ORDER_DEPENDENCE, "with k=2, forgets a best row that a nearer one displaces",
     .when = wants_two, .instead = loses_second},
    {"knn-half-train", &knn, PRECISION, "rounds f32 train rows to half precision",
     .when = input_is_f32, .input_map = through_f16},
    {"knn-f16-differences", &knn, PRECISION, "subtracts f16 rows in f16, and widens only the differences",
     .when = is_f16, .instead = subtracts_in_f16},
    {"knn-shortlist", &knn, PRECISION, "ranks exactly, but only the k + 32 rows that the norm expansion favours",
     .when = is_f32_l2, .instead = reranks_shortlist},
    {"knn-f32-rank", &knn, PRECISION, "ranks integer l1 distances after rounding them to f32",
     .when = has_wide_l1, .instead = ranks_in_f32},
    {"knn-sign-bits", &knn, TOOLCHAIN, "counts the bits that sign extension adds to s8 and s16",
     .when = has_signed_hamming, .instead = extends_signs},
    {"knn-nan-listed", &knn, SPECIAL_VALUES, "lists a row at distance NaN as if at +inf",
     .when = has_f32_descriptors, .instead = lists_nan},
    {"knn-finite-filler", &knn, SPECIAL_VALUES, "reports the largest f32 for +inf", .output_map = clamped_to_finite},
    {"knn-length-129", &knn, SHAPE_EDGE, "drops the last element at length 129", .before = drops_element_129},
    {"knn-full-tiles", &knn, SHAPE_EDGE, "misses 32 rows if their number is a multiple of 256",
     .before = drops_last_full_tile},
    {"knn-last-queries", &knn, SHAPE_EDGE, "beyond 256 queries, gives the last few zero distances",
     .after = zeroes_last_queries},
    {"knn-long-lists", &knn, SIZE_LIMIT, "writes at most 512 distances a query", .unwritten = slots_past_512},
    {"knn-racing-tie", &knn, WARP_SYNC, "on some calls, swaps one pair of equally near rows",
     .when = on_every_second_call, .after = swaps_a_tie},
    {"knn-dense-train", &knn, ROI_PITCH, "ignores the train matrix's pitch", .before = takes_input_as_dense},
    {"knn-cached-train", &knn, STALE_STATE, "packs train rows once for an address and a shape",
     .before = caches_input_by_address},
    {"knn-pending-error", &knn, STALE_STATE, "fails the valid call that follows a refusal",
     .instead = reports_pending_error, .refused = leaves_error_pending},
    {0},
};
/* clang-format on */
