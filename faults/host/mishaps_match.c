/* Mishaps of the matchers. */
#include "faults/host/mishaps.h"

static const subject match = SUBJECT(match, query, index);
static const subject knn = MASKED_SUBJECT(knn, query, index);
static const subject radius = SUBJECT(radius, query, index);
static const subject distances = SUBJECT(distances, query, distance);

static bool matches_one_f32_train(const planted *p) {
    const cvp_match_args *args = p->args;
    return input_is_f32(p) && cvp_is_given(&args->train) && !input_is_empty(p);
}

static cvp_status ranks_by_packed_key(planted *p) {
    enum { KEY_BITS = 16 };
    const cvp_match_args *args = p->args;
    cvp_knn_args two = CVP_KNN_DEFAULTS;
    two.norm = args->norm, two.query = args->query, two.train = args->train, two.mask = args->mask;
    two.index = scratch_matrix(p, args->query.rows, 2, 1, CVP_S32);
    two.distance = scratch_like(p, &two.index, CVP_F32);
    two.image = scratch_like(p, &two.index, CVP_S32);
    CVP_TRY(cvp_ref_knn(&two));
    for (int64_t q = 0; q < args->query.rows; q++) {
        const int32_t *rows = cvp_row(&two.index, q);
        const double first_key = shortened(value_at(&two.distance, q, 0), KEY_BITS, trunc);
        const double second_key = shortened(value_at(&two.distance, q, 1), KEY_BITS, trunc);
        const int64_t winner = first_key == second_key && rows[1] >= 0 && rows[1] < rows[0];
        set_value(&args->index, q, 0, rows[winner]);
        set_value(&args->distance, q, 0, value_at(&two.distance, q, winner));
        if (cvp_is_given(&args->image))
            set_value(&args->image, q, 0, value_at(&two.image, q, winner));
    }
    return cvp_ok();
}

static double low_byte(double value) {
    return fmod(value, 256);
}

static void keeps_image_in_byte(planted *p) {
    const cvp_match_args *args = p->args;
    map_values(&args->image, low_byte);
}

static void repeats_slot_in_partial_warp(planted *p) {
    const cvp_knn_args *args = p->args;
    const int64_t slot = args->k / WARP * WARP;
    if (slot == 0 || slot == args->k)
        return;
    for (int64_t q = 0; q < args->query.rows; q++) {
        if (value_at(&args->index, q, slot) < 0)
            continue;
        set_value(&args->index, q, slot, value_at(&args->index, q, slot - 1));
        if (cvp_is_given(&args->image))
            set_value(&args->image, q, slot, value_at(&args->image, q, slot - 1));
    }
}

enum { QUERY_BATCH = 4096 };

static bool masks_several_batches(const planted *p) {
    return has_mask(p) && p->input->rows > QUERY_BATCH;
}

static void restarts_mask_in_each_batch(planted *p) {
    *p->mask = scratch_copy(p, p->mask);
    for (int64_t first = QUERY_BATCH; first < p->mask->rows; first += QUERY_BATCH) {
        const cvp_mat batch = rows_of(p->mask, first, first + QUERY_BATCH);
        const cvp_mat start = rows_of(p->mask, 0, batch.rows);
        copy_view(&batch, &start);
    }
}

static void truncates_limit(planted *p) {
    cvp_radius_args *args = p->args;
    if (!input_is_f32(p) && args->norm != CVP_NORM_L2)
        args->limit = floor(args->limit);
}

enum { GATHERED = 1024 };

/* Lists again for one query, from only those train rows whose matches fit the buffer. */
static cvp_status list_first_gathered(planted *p, int64_t q, const cvp_mat *all_distances) {
    const cvp_radius_args *args = p->args;
    cvp_distances_args all = CVP_DISTANCES_DEFAULTS;
    all.norm = args->norm, all.query = row_of(&args->query, q), all.train = args->train;
    all.mask = row_of(&args->mask, q), all.distance = *all_distances;
    if (!cvp_has_mask(&args->mask))
        all.mask = (cvp_mat){0};
    CVP_TRY(cvp_ref_distances(&all));
    const float *distance = all_distances->data;
    int64_t end = 0;
    for (int64_t found = 0; end < args->train.rows && found < GATHERED; end++)
        found += (double)distance[end] < args->limit;
    int32_t count = 0;
    cvp_radius_args one = *args;
    one.query = all.query, one.train = rows_of(&args->train, 0, end), one.mask = columns_of(&all.mask, 0, end);
    one.index = row_of(&args->index, q), one.distance = row_of(&args->distance, q), one.image = row_of(&args->image, q);
    one.count = cvp_mat_view(&count, 1, 1, 1, CVP_S32, CVP_HOST);
    return cvp_ref_radius(&one);
}

static cvp_status sorts_only_gathered(planted *p) {
    const cvp_radius_args *args = p->args;
    CVP_TRY(run_reference(p));
    if (!cvp_is_given(&args->train) || cvp_is_empty(&args->index))
        return cvp_ok();
    const cvp_mat all_distances = scratch_matrix(p, 1, args->train.rows, 1, CVP_F32);
    for (int64_t q = 0; q < args->query.rows; q++)
        if (value_at(&args->count, q, 0) > GATHERED)
            CVP_TRY(list_first_gathered(p, q, &all_distances));
    return cvp_ok();
}

static bool suits_matrix_units(const planted *p) {
    enum { TILE = 128, DEPTH = 8 };
    const cvp_distances_args *args = p->args;
    const bool fills_tile = args->query.rows >= TILE && args->train.rows >= TILE;
    return input_is_f32(p) && args->norm == CVP_NORM_L2 && fills_tile && args->query.cols % DEPTH == 0;
}

static double through_tf32(double value) {
    return shortened(value, 11, rint);
}

static void rounds_operands_to_tf32(planted *p) {
    cvp_distances_args *args = p->args;
    map_copy(p, &args->query, through_tf32);
    map_copy(p, &args->train, through_tf32);
}

static void takes_first_pitch_for_all(planted *p) {
    cvp_collection *collection = &((cvp_distances_args *)p->args)->collection;
    if (collection->count == 0)
        return;
    cvp_mat *trains = scratch(p, collection->count * (int64_t)sizeof *trains);
    for (int64_t i = 0; i < collection->count; i++) {
        trains[i] = collection->trains[i];
        if (!cvp_is_empty(&trains[0]) && !cvp_is_empty(&trains[i]))
            borrow_pitch(&trains[i], &trains[0]);
    }
    collection->trains = trains;
}

static void zeroes_own_diagonal(planted *p) {
    const cvp_distances_args *args = p->args;
    if (args->query.data != args->train.data)
        return;
    for (int64_t i = 0; i < cvp_min(args->query.rows, args->train.rows); i++)
        set_value(&args->distance, i, i, 0);
}

/* clang-format off */
const fault match_mishaps[] = {
    {"match-row-in-mantissa", &match, PRECISION, "ranks by a key whose low byte holds the row in place of the distance",
     .when = matches_one_f32_train, .instead = ranks_by_packed_key},
    {"match-image-in-byte", &match, SIZE_LIMIT, "keeps the image's number in 8 bits", .after = keeps_image_in_byte},
    {"knn-partial-warp-merge", &knn, WARP_SYNC, "repeats a row where a long list ends in a partial warp",
     .after = repeats_slot_in_partial_warp},
    {"knn-batch-mask-offset", &knn, MASK_EMPTY, "reads the mask from its top for each batch of 4,096 queries",
     .when = masks_several_batches, .before = restarts_mask_in_each_batch},
    {"radius-limit-as-int", &radius, CPU_DIVERGENCE, "truncates the limit where distances are whole",
     .before = truncates_limit},
    {"radius-gather-buffer", &radius, SIZE_LIMIT, "counts all matches, but keeps the nearest of the first 1,024",
     .instead = sorts_only_gathered},
    {"distances-tf32-tiles", &distances, TOOLCHAIN, "rounds operands to TF32 where the shape suits the matrix units",
     .when = suits_matrix_units, .before = rounds_operands_to_tf32},
    {"distances-one-train-pitch", &distances, ROI_PITCH, "reads all images of a collection with the first one's pitch",
     .before = takes_first_pitch_for_all},
    {"distances-own-diagonal", &distances, ALIASING, "zeroes the diagonal of a set against itself, masked or NaN",
     .after = zeroes_own_diagonal},
    {0},
};
/* clang-format on */
