/* Faults of match_pairs. */
#include "core/contracts/pairs.h"

#include <math.h>
#include <string.h>

#include "faults/host/sets.h"

static const subject match_pairs = SUBJECT(match_pairs, pairs, matches);

static cvp_match_pairs_args *args_of(const planted *p) {
    return p->args;
}

static cvp_pairs_call call_of(const planted *p) {
    cvp_pairs_call call;
    (void)cvp_validate_match_pairs(p->args, CVP_HOST, &call);
    return call;
}

static int32_t *count_of(const planted *p, int64_t pair) {
    return cvp_row(&args_of(p)->counts, pair);
}

static int64_t listed_matches(const planted *p) {
    int64_t total = 0;
    for (int64_t pair = 0; pair < args_of(p)->counts.rows; pair++)
        total += *count_of(p, pair);
    return cvp_min(total, p->output->rows);
}

static void looks_one_way(planted *p) {
    args_of(p)->mutual = CVP_MUTUAL_NONE;
}

static void skips_ratio_on_way_back(planted *p) {
    if (args_of(p)->mutual == CVP_MUTUAL_RATIO)
        args_of(p)->mutual = CVP_MUTUAL_NEAREST;
}

static void takes_ratio_of_squares(planted *p) {
    if (args_of(p)->norm == CVP_NORM_L2)
        args_of(p)->ratio = sqrt(args_of(p)->ratio);
}

static void includes_ratio(planted *p) {
    args_of(p)->ratio *= 1 + 0x1p-40;
}

static void excludes_limit(planted *p) {
    if (isfinite(args_of(p)->max_distance))
        args_of(p)->max_distance = nextafter(args_of(p)->max_distance, 0);
}

static void clips_counts(planted *p) {
    for (int64_t pair = 0, room = p->output->rows; pair < args_of(p)->counts.rows; room -= *count_of(p, pair++))
        *count_of(p, pair) = (int32_t)cvp_min(*count_of(p, pair), room);
}

static void numbers_pairs_in_a_byte(planted *p) {
    for (int64_t row = listed_matches(p) - 1; row >= 0; row--)
        ((cvp_pair_match *)cvp_row(p->output, row))->pair &= UINT8_MAX;
}

static void numbers_rows_in_16_bits(planted *p) {
    for (int64_t row = listed_matches(p) - 1; row >= 0; row--)
        ((cvp_pair_match *)cvp_row(p->output, row))->train &= UINT16_MAX;
}

/* One pair, as a flaw leaves it. */
typedef struct lone_pair {
    cvp_match_pairs_args args;
    cvp_mat queries, train;
    cvp_mat next_image; /* after the train image */
    bool is_reversed;   /* the train rows are */
} lone_pair;

static cvp_mat new_rows(planted *p, cvp_mat like, int64_t rows) {
    const cvp_mat shape = cvp_mat_view(NULL, rows, like.cols, 1, like.type, CVP_HOST);
    return cvp_mat_view(scratch(p, cvp_span_bytes(&shape)), rows, like.cols, 1, like.type, CVP_HOST);
}

/* Leaves its results in `one->args`. */
static cvp_status match_alone(planted *p, lone_pair *one) {
    cvp_mat *both = scratch(p, 2 * sizeof *both);
    both[0] = one->queries;
    both[1] = one->train;
    one->args.descriptors = (cvp_mat_list){both, 2};
    one->args.pairs = (cvp_mat){0};
    one->args.matches = new_rows(p, one->args.matches, one->queries.rows);
    one->args.distance = new_rows(p, one->args.distance, one->queries.rows);
    one->args.counts = new_rows(p, one->args.counts, 1);
    return cvp_ref_match_pairs(&one->args);
}

static void write_match(const planted *p, int64_t row, cvp_pair_match match, float distance) {
    *(cvp_pair_match *)cvp_row(p->output, row) = match;
    *(float *)cvp_row(&args_of(p)->distance, row) = distance;
}

/* A match with a row that the train image lacks is dropped, so that the flaw does not show in the form of the lists. */
static cvp_status match_each(planted *p, void (*spoil)(planted *p, lone_pair *one)) {
    const cvp_pairs_call call = call_of(p);
    const cvp_mat_list images = call.args.descriptors;
    for (int64_t row = 0; row < p->output->rows; row++)
        write_match(p, row, (cvp_pair_match){-1, -1, -1}, INFINITY);
    for (int64_t pair = 0, total = 0; pair < call.pair_count; pair++) {
        const cvp_image_pair at = cvp_pair_at(&call, pair);
        const int64_t train_rows = images.items[at.train].rows;
        lone_pair one = {call.args, images.items[at.query], images.items[at.train],
                         at.train + 1 < images.count ? images.items[at.train + 1] : (cvp_mat){0}, false};
        if (!cvp_is_empty(&one.queries) && !cvp_is_empty(&one.train))
            spoil(p, &one);
        CVP_TRY(match_alone(p, &one));
        const int64_t first = total;
        for (int32_t row = 0; row < *(const int32_t *)one.args.counts.data; row++) {
            const cvp_pair_match *found = cvp_row(&one.args.matches, row);
            const int32_t train = one.is_reversed ? (int32_t)train_rows - 1 - found->train : found->train;
            if (train < train_rows && total < p->output->rows)
                write_match(p, total, (cvp_pair_match){(int32_t)pair, found->query, train},
                            *(const float *)cvp_row(&one.args.distance, row));
            total += train < train_rows;
        }
        *count_of(p, pair) = (int32_t)(total - first);
    }
    return cvp_ok();
}

/* Fills the image up to a multiple of 4 rows, with the first rows of `more` and then zeros. */
static void pad(planted *p, cvp_mat *image, const cvp_mat *more) {
    const cvp_mat padded = new_rows(p, *image, cvp_round_up(image->rows, 4));
    for (int64_t row = 0; row < cvp_min(padded.rows, image->rows + more->rows); row++)
        memcpy(cvp_row(&padded, row), row < image->rows ? cvp_row(image, row) : cvp_row(more, row - image->rows),
               (size_t)padded.pitch);
    *image = padded;
}

static void leak_next_image(planted *p, lone_pair *one) {
    if (one->next_image.rows >= 4)
        pad(p, &one->train, &one->next_image);
}

static void pad_with_zeros(planted *p, lone_pair *one) {
    pad(p, &one->train, &(cvp_mat){0});
}

static void keep_lone_candidate(planted *p, lone_pair *one) {
    (void)p;
    if (one->train.rows == 1)
        one->args.ratio = 1;
}

static void drop_tail_of_queries(planted *p, lone_pair *one) {
    (void)p;
    one->queries.rows -= one->queries.rows > 64 && one->queries.rows % 64 == 1;
}

static void reverse_train_rows(planted *p, lone_pair *one) {
    const cvp_mat reversed = new_rows(p, one->train, one->train.rows);
    for (int64_t row = 0; row < reversed.rows; row++)
        memcpy(cvp_row(&reversed, row), cvp_row(&one->train, reversed.rows - 1 - row), (size_t)reversed.pitch);
    one->train = reversed;
    one->is_reversed = true;
}

static cvp_status leaks_between_images(planted *p) {
    return match_each(p, leak_next_image);
}

static cvp_status takes_padding_for_rows(planted *p) {
    return match_each(p, pad_with_zeros);
}

static cvp_status keeps_lone_candidates(planted *p) {
    return match_each(p, keep_lone_candidate);
}

static cvp_status drops_last_query(planted *p) {
    return match_each(p, drop_tail_of_queries);
}

static cvp_status gives_ties_to_last_row(planted *p) {
    return match_each(p, reverse_train_rows);
}

static cvp_status skips_empty_images(planted *p) {
    const cvp_pairs_call call = call_of(p);
    const cvp_mat before = scratch_copy(p, &call.args.counts);
    CVP_TRY(run_reference(p));
    for (int64_t pair = 0; pair < call.pair_count; pair++)
        if (cvp_is_empty(&call.args.descriptors.items[cvp_pair_at(&call, pair).query]))
            *count_of(p, pair) = *(const int32_t *)cvp_row(&before, pair);
    return cvp_ok();
}

static void sorts_each_pair(planted *p) {
    if (p->input->type != CVP_S32)
        return;
    *p->input = scratch_copy(p, p->input);
    for (int64_t row = 0; row < p->input->rows; row++) {
        cvp_image_pair *pair = cvp_row(p->input, row);
        if (pair->query > pair->train)
            *pair = (cvp_image_pair){pair->train, pair->query};
    }
}

/* clang-format off */
const fault pairs_faults[] = {
    {"match_pairs-one-way", &match_pairs, CPU_DIVERGENCE, "keeps a pair that is nearest one way only",
     .before = looks_one_way},
    {"match_pairs-one-ratio", &match_pairs, CPU_DIVERGENCE, "makes no ratio test on the way back",
     .before = skips_ratio_on_way_back},
    {"match_pairs-squared-ratio", &match_pairs, CPU_DIVERGENCE, "applies the ratio to squared distances",
     .before = takes_ratio_of_squares},
    {"match_pairs-inclusive-ratio", &match_pairs, CPU_DIVERGENCE, "keeps a query at exactly the ratio",
     .before = includes_ratio},
    {"match_pairs-strict-limit", &match_pairs, CPU_DIVERGENCE, "drops a match at exactly max_distance",
     .before = excludes_limit},
    {"match_pairs-lone-candidate", &match_pairs, SHAPE_EDGE, "lets a lone candidate pass the ratio test",
     .instead = keeps_lone_candidates},
    {"match_pairs-last-tie", &match_pairs, ORDER_DEPENDENCE, "gives a tie to the last train row",
     .instead = gives_ties_to_last_row},
    {"match_pairs-leak", &match_pairs, SHAPE_EDGE, "lets the next image's first rows compete in the last tile",
     .instead = leaks_between_images},
    {"match_pairs-padding", &match_pairs, SHAPE_EDGE, "lets rows of padding compete in the last tile",
     .instead = takes_padding_for_rows},
    {"match_pairs-last-query", &match_pairs, SHAPE_EDGE, "leaves out the one query after a multiple of 64",
     .instead = drops_last_query},
    {"match_pairs-sorted-pair", &match_pairs, CPU_DIVERGENCE, "takes the lower image of a listed pair for its queries",
     .before = sorts_each_pair},
    {"match_pairs-empty-image", &match_pairs, STALE_STATE, "leaves the old count for a pair without queries",
     .instead = skips_empty_images},
    {"match_pairs-unfilled", &match_pairs, STALE_STATE, "leaves the last row of an odd capacity as it was",
     .unwritten = last_odd_row},
    {"match_pairs-clipped-counts", &match_pairs, SIZE_LIMIT, "counts only the matches that fit",
     .after = clips_counts},
    {"match_pairs-byte-pairs", &match_pairs, SIZE_LIMIT, "numbers the pairs in 8 bits",
     .after = numbers_pairs_in_a_byte},
    {"match_pairs-short-rows", &match_pairs, SIZE_LIMIT, "numbers the train rows in 16 bits",
     .after = numbers_rows_in_16_bits},
    {"match_pairs-cached-ratio", &match_pairs, STALE_STATE, "keeps the ratio of its first call",
     .cached = FIELD(match_pairs, ratio)},
    {"match_pairs-shared-ratio", &match_pairs, SHARED_STATE, "passes the ratio through a global",
     .shared = FIELD(match_pairs, ratio)},
    {0},
};
/* clang-format on */
