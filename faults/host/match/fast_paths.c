/* Flaws in the specialised paths of the matchers. */
#include "faults/host/fast_paths.h"

enum { ORB_BYTES = 32, WARP = 32, CHUNK = 1024, SPLIT_ROWS = 4096, STAGED = 2048, QUERY_BLOCK = 64, MANY = 256 };

static const subject match = MASKED_SUBJECT(match, query, index), knn = MASKED_SUBJECT(knn, query, index),
                     radius = MASKED_SUBJECT(radius, query, index),
                     distances = MASKED_SUBJECT(distances, query, distance);

static bool is_orb_pair_search(const planted *p) {
    const cvp_knn_args *a = p->args;
    return a->norm == CVP_NORM_HAMMING && cvp_row_bytes(&a->query) == ORB_BYTES && a->k == 2;
}

static bool is_split_search(const planted *p) {
    const cvp_knn_args *a = p->args;
    return a->k > WARP && a->train.rows >= SPLIT_ROWS && !has_mask(p) && a->query.rows > 0;
}

static cvp_mat row_of(const cvp_mat *view, int64_t row) {
    return cvp_is_given(view) ? rows_of(view, row, row + 1) : *view;
}

static cvp_status limits_chunks(planted *p) {
    const cvp_knn_args *a = p->args;
    CVP_TRY(run_reference(p));
    const int64_t share = cvp_max(WARP, 2 * cvp_ceil_div(a->k * CHUNK, a->train.rows));
    const cvp_mat chunks = scratch_view(p, 1, cvp_ceil_div(a->train.rows, CHUNK), 1, CVP_S32);
    int32_t *taken = chunks.data;
    cvp_knn_args one = *a;
    one.mask = scratch_view(p, 1, a->train.rows, 1, CVP_U8);
    for (int64_t query = 0; query < a->query.rows; query++) {
        const int32_t *rows = cvp_row(&a->index, query);
        bool has_lost = false;
        clear_view(&chunks);
        memset(one.mask.data, 1, (size_t)one.mask.cols);
        for (int64_t slot = 0; slot < a->k && rows[slot] >= 0; slot++) {
            if (++taken[rows[slot] / CHUNK] <= share)
                continue;
            set_value(&one.mask, 0, rows[slot], 0);
            has_lost = true;
        }
        if (!has_lost)
            continue;
        one.query = row_of(&a->query, query);
        one.index = row_of(&a->index, query);
        one.distance = row_of(&a->distance, query);
        one.image = row_of(&a->image, query);
        CVP_TRY(cvp_ref_knn(&one));
    }
    return cvp_ok();
}

static bool may_outgrow_stage(const planted *p) {
    const cvp_radius_args *a = p->args;
    return a->train.rows > STAGED && !has_mask(p) && !cvp_is_empty(&a->index);
}

static cvp_status sorts_staged_matches(planted *p) {
    const cvp_radius_args *a = p->args;
    CVP_TRY(run_reference(p));
    cvp_distances_args row = CVP_DISTANCES_DEFAULTS;
    row.norm = a->norm;
    row.train = a->train;
    row.distance = scratch_view(p, 1, a->train.rows, 1, CVP_F32);
    cvp_radius_args one = *a;
    one.count = scratch_view(p, 1, 1, 1, CVP_S32);
    for (int64_t query = 0; query < a->query.rows; query++) {
        if (value_at(&a->count, query, 0) <= STAGED)
            continue;
        one.query = row.query = row_of(&a->query, query);
        CVP_TRY(cvp_ref_distances(&row));
        int64_t end = 0;
        for (int64_t found = 0; found < STAGED && end < a->train.rows; end++)
            found += value_at(&row.distance, 0, end) < a->limit;
        one.train = rows_of(&a->train, 0, end);
        one.index = row_of(&a->index, query);
        one.distance = row_of(&a->distance, query);
        one.image = row_of(&a->image, query);
        CVP_TRY(cvp_ref_radius(&one));
    }
    return cvp_ok();
}

static bool has_many_masked_f32_queries(const planted *p) {
    return has_mask(p) && input_is_f32(p) && p->input->rows > CHUNK;
}

static void unmasks_last_block(planted *p) {
    *p->mask = scratch_copy(p, p->mask);
    const cvp_mat last = rows_of(p->mask, p->mask->rows / QUERY_BLOCK * QUERY_BLOCK, p->mask->rows);
    fill_view(&last, 1);
}

static bool has_many_images(const planted *p) {
    return ((const cvp_match_args *)p->args)->collection.count > MANY;
}

static double low_byte(double value) {
    return fmod(value, UINT8_MAX + 1);
}

static void narrows_images(planted *p) {
    map_values(&((cvp_match_args *)p->args)->image, low_byte);
}

static bool is_large_orb_table(const planted *p) {
    const cvp_distances_args *a = p->args;
    return a->norm == CVP_NORM_HAMMING && cvp_row_bytes(&a->query) == ORB_BYTES && a->query.rows >= QUERY_BLOCK;
}

static double wrapped_if_finite(double value) {
    return isfinite(value) ? low_byte(value) : value;
}

static bool is_long_aligned_l1(const planted *p) {
    const cvp_distances_args *a = p->args;
    const bool is_vectorised = is_aligned(&a->query, VECTOR_BYTES) && is_aligned(&a->train, VECTOR_BYTES);
    return a->norm == CVP_NORM_L1 && input_is_f32(p) && a->train.cols > MANY && is_vectorised;
}

static void drops_ragged_elements(planted *p) {
    cvp_distances_args *a = p->args;
    a->query.cols = a->train.cols = body_values(&a->train, VECTOR_BYTES / WORD_BYTES);
}

const fault fast_path_match_faults[] = {
    /* https://github.com/pytorch/pytorch/issues/95455 */
    {"knn-packs-orb-index-beside-distance", &knn, SIZE_LIMIT,
     "the two nearest of 256-bit rows keep their index in 16 bits", .when = is_orb_pair_search,
     .output_map = low_16_bits},
    /* https://github.com/dmlc/dgl/issues/5448 */
    {"knn-takes-a-share-from-each-chunk", &knn, SIZE_LIMIT,
     "a split search loses neighbours that crowd into one chunk of 1,024 rows", .when = is_split_search,
     .instead = limits_chunks},
    /* https://github.com/isl-org/Open3D/issues/7301 */
    {"radius-sorts-first-2048-matches", &radius, SIZE_LIMIT,
     "all matches are counted, but the nearest come from the first 2,048", .when = may_outgrow_stage,
     .instead = sorts_staged_matches},
    /* https://github.com/facebookresearch/faiss/issues/2643 */
    {"match-unmasks-last-block-of-many-queries", &match, MASK_EMPTY,
     "of over 1,024 f32 queries, the last partial block ignores the mask", .when = has_many_masked_f32_queries,
     .before = unmasks_last_block},
    {"match-keeps-image-in-a-byte", &match, SIZE_LIMIT, "the image of a match has 8 bits", .when = has_many_images,
     .after = narrows_images},
    /* https://github.com/mrecachinas/hexhamming/pull/48 */
    {"distances-wraps-orb-complement", &distances, SPECIAL_VALUES,
     "the tiled kernel for 256-bit rows counts in a byte, so a complement is at 0", .when = is_large_orb_table,
     .output_map = wrapped_if_finite},
    {"distances-drops-tail-of-long-aligned-l1", &distances, SHAPE_EDGE,
     "long aligned f32 rows lose the elements after their last four under l1", .when = is_long_aligned_l1,
     .before = drops_ragged_elements},
    {0}};
