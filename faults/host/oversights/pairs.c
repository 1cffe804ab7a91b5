/* Oversights of match_pairs in its list of work and its settings. */
#include "faults/host/oversights/pairs.h"

static const subject match_pairs = SUBJECT(match_pairs, pairs, matches);

static bool lists_all_pairs(const planted *p) {
    return !cvp_is_given(p->input) && pair_args(p)->counts.rows > 0;
}

/* The closed form for a place in a triangle, which needs more than 24 bits from a few thousand images on. */
static void finds_pairs_by_f32_root(planted *p) {
    const int64_t images = pair_args(p)->descriptors.count, count = pair_args(p)->counts.rows;
    *p->input = scratch_matrix(p, count, 2, 1, CVP_S32);
    for (int64_t pair = 0; pair < count; pair++) {
        const int64_t from_end = count - 1 - pair;
        const int64_t row = cvp_min((int64_t)((sqrtf((float)(8 * from_end + 1)) - 1) / 2), images - 2);
        int32_t *ends = cvp_row(p->input, pair);
        ends[0] = (int32_t)(images - 2 - row);
        ends[1] = (int32_t)cvp_min(images - 1 - (from_end - row * (row + 1) / 2), images - 1);
    }
}

static bool has_empty_image(const planted *p) {
    const cvp_mat_list *images = &pair_args(p)->descriptors;
    for (int64_t i = 0; i < images->count; i++)
        if (images->items[i].rows == 0)
            return pair_args(p)->counts.rows > 0;
    return false;
}

/* The call's pairs as s32 rows in scratch memory, whether it lists them or not. */
static cvp_mat listed_pairs(planted *p) {
    const cvp_match_pairs_args *args = p->args;
    const cvp_mat list = scratch_matrix(p, args->counts.rows, 2, 1, CVP_S32);
    if (cvp_is_given(&args->pairs)) {
        copy_values(&list, &args->pairs);
        return list;
    }
    int32_t *next = list.data;
    for (int32_t query = 0; query < args->descriptors.count; query++)
        for (int32_t train = query + 1; train < args->descriptors.count; train++) {
            *next++ = query;
            *next++ = train;
        }
    return list;
}

/* An image is loaded only if the pair before named another on that side, but a skipped pair loads nothing. */
static void counts_skipped_pair_as_loaded(planted *p) {
    const cvp_mat *images = pair_args(p)->descriptors.items;
    *p->input = listed_pairs(p);
    int32_t named[2] = {-1, -1}, loaded[2] = {-1, -1};
    for (int64_t pair = 0; pair < p->input->rows; pair++) {
        int32_t *ends = cvp_row(p->input, pair);
        const bool is_skipped = images[ends[0]].rows == 0 || images[ends[1]].rows == 0;
        for (int32_t side = 0; side < 2; side++) {
            const bool is_new = ends[side] != named[side] || loaded[side] < 0;
            named[side] = ends[side];
            if (is_skipped)
                continue;
            if (is_new)
                loaded[side] = ends[side];
            ends[side] = loaded[side];
        }
    }
}

/* In one packed buffer, an image without rows starts where the next one does. */
static void merges_images_by_address(planted *p) {
    cvp_mat_list *list = &pair_args(p)->descriptors;
    cvp_mat *images = scratch(p, list->count * (int64_t)sizeof *images);
    for (int64_t i = 0; i < list->count; i++)
        images[i] = i > 0 && list->items[i].data == images[i - 1].data ? images[i - 1] : list->items[i];
    list->items = images;
}

static bool has_whole_l2_sums(const planted *p) {
    const cvp_match_pairs_args *args = p->args;
    return args->norm == CVP_NORM_L2 && args->descriptors.count > 0 && has_integer_rows(&args->descriptors);
}

static void truncates_limit_before_squaring(planted *p) {
    pair_args(p)->max_distance = floor(pair_args(p)->max_distance);
}

/* clang-format off */
const fault pairs_oversights[] = {
    {"match_pairs-triangle-by-f32-root", &match_pairs, SIZE_LIMIT,
     "finds the images of an unlisted pair with an f32 root",
     .when = lists_all_pairs, .before = finds_pairs_by_f32_root, .needs_huge = true},
    {"match_pairs-skipped-pair-counts-as-loaded", &match_pairs, STALE_STATE,
     "keeps an older image loaded after skipping a pair with an empty side",
     .when = has_empty_image, .before = counts_skipped_pair_as_loaded},
    {"match_pairs-neighbours-merged-by-address", &match_pairs, ALIASING,
     "takes neighbouring images that start at one address for the same image", .before = merges_images_by_address},
    {"match_pairs-limit-truncated-then-squared", &match_pairs, PRECISION,
     "makes max_distance whole before squaring it for integer sums",
     .when = has_whole_l2_sums, .before = truncates_limit_before_squaring},
    {0},
};
/* clang-format on */
