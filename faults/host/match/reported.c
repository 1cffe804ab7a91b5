/* Faults of the matchers, modelled on public reports. */
#include "faults/host/reported.h"

enum { WARP = 32, TRAIN_CHUNK = 2048 };

static const subject match = MASKED_SUBJECT(match, query, index), knn = MASKED_SUBJECT(knn, query, index),
                     radius = MASKED_SUBJECT(radius, query, index),
                     distances = MASKED_SUBJECT(distances, query, distance);

static bool packs_s8_for_l1(const planted *p) {
    const cvp_distances_args *args = p->args;
    return args->query.type == CVP_S8 && args->norm == CVP_NORM_L1 && args->query.cols % VECTOR_BYTES == 0 &&
           cvp_is_given(&args->train);
}

static void saturates_differences(planted *p) {
    const cvp_distances_args *args = p->args;
    for (int64_t query = 0; query < args->query.rows; query++) {
        for (int64_t train = 0; train < args->train.rows; train++) {
            const int8_t *a = cvp_row(&args->query, query), *b = cvp_row(&args->train, train);
            int64_t lost = 0;
            for (int64_t i = 0; i < args->query.cols; i++)
                lost += cvp_max(cvp_max(a[i] - b[i], b[i] - a[i]) - INT8_MAX, 0);
            set_value(p->output, query, train, value_at(p->output, query, train) - (double)lost);
        }
    }
}

static bool masks_collection(const planted *p) {
    const cvp_match_args *args = p->args;
    return args->collection.count > 0 && args->collection.masks;
}

static void numbers_filled_images(planted *p) {
    const cvp_match_args *args = p->args;
    for (int64_t query = 0; query < args->query.rows; query++) {
        int32_t *image = cvp_row(&args->image, query);
        for (int32_t earlier = *image - 1; earlier >= 0; earlier--)
            *image -= args->collection.trains[earlier].rows == 0;
    }
}

static void cuts_k_to_last_image(planted *p) {
    const cvp_knn_args *args = p->args;
    if (args->collection.count < 2)
        return;
    const int64_t rows = args->collection.trains[args->collection.count - 1].rows;
    for (int64_t query = 0; rows > 0 && query < args->query.rows; query++) {
        for (int64_t slot = rows; slot < args->k; slot++) {
            set_value(&args->index, query, slot, -1);
            set_value(&args->image, query, slot, -1);
            set_value(&args->distance, query, slot, HUGE_VAL);
        }
    }
}

static bool merges_long_lists(const planted *p) {
    const cvp_knn_args *args = p->args;
    return args->k > WARP && args->train.rows > TRAIN_CHUNK;
}

static void prefers_later_chunk(planted *p) {
    const cvp_knn_args *args = p->args;
    for (int64_t query = 0; query < args->query.rows; query++) {
        int32_t *index = cvp_row(&args->index, query);
        const float *distance = cvp_row(&args->distance, query);
        for (int64_t slot = 1; slot < args->k; slot++) {
            const int32_t row = index[slot];
            int64_t at = slot;
            for (; at > 0 && distance[at - 1] == distance[slot] && index[at - 1] / TRAIN_CHUNK < row / TRAIN_CHUNK;
                 at--)
                index[at] = index[at - 1];
            index[at] = row;
        }
    }
}

static bool counts_bits(const planted *p) {
    const cvp_radius_args *args = p->args;
    return args->norm == CVP_NORM_HAMMING;
}

static void truncates_limit(planted *p) {
    cvp_radius_args *args = p->args;
    args->limit = trunc(args->limit);
}

static bool only_counts(const planted *p) {
    return p->output->cols == 0;
}

static void drops_masks(planted *p) {
    cvp_radius_args *args = p->args;
    args->mask = (cvp_mat){0};
    args->collection.masks = NULL;
}

const fault reported_match_faults[] = {
    {"distances-saturates-packed-s8-differences", &distances, PRECISION,
     "in l1 on whole vectors of s8, a difference is at most 127", .when = packs_s8_for_l1,
     .after = saturates_differences},
    {"match-renumbers-masked-images", &match, MASK_EMPTY, "with masks, empty images are left out of the numbering",
     .when = masks_collection, .after = numbers_filled_images},
    /* https://github.com/opencv/opencv/issues/4600 */
    {"knn-cuts-k-to-last-image", &knn, SHAPE_EDGE, "a collection gives no more neighbours than its last image has rows",
     .after = cuts_k_to_last_image},
    /* https://github.com/pytorch/pytorch/issues/10370 */
    {"knn-merges-ties-from-later-chunk-first", &knn, ORDER_DEPENDENCE,
     "for k above 32, ties between chunks of 2,048 rows are in reverse", .when = merges_long_lists,
     .after = prefers_later_chunk},
    {"radius-truncates-hamming-limit", &radius, PRECISION, "a limit on bits is cut to a whole number",
     .when = counts_bits, .before = truncates_limit},
    {"radius-counts-without-masks", &radius, MASK_EMPTY, "the kernel for a capacity of 0 reads no mask",
     .when = only_counts, .before = drops_masks},
    {0}};
