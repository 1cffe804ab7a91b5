/* Oversights of the matchers, first for f16 and then for the other types. */
#include "faults/host/pixels.h"

static const subject match = MASKED_SUBJECT(match, query, distance);
static const subject knn = MASKED_SUBJECT(knn, query, distance);
static const subject radius = MASKED_SUBJECT(radius, query, distance);
static const subject distances = MASKED_SUBJECT(distances, query, distance);

enum { FIRST_CHUNK = 64 };

/* All four matchers begin with the same fields. */
static const cvp_mat *train_of(const planted *p) {
    return (const cvp_mat *)((const char *)p->args + offsetof(cvp_match_args, train));
}

static bool has_one_train(const planted *p) {
    return !cvp_is_empty(train_of(p)) && !cvp_is_empty(p->input);
}

static bool is_plain(const planted *p) {
    return has_one_train(p) && cvp_is_empty(p->mask);
}

static bool holds_halves(const planted *p) {
    return p->input->type == CVP_F16;
}

static bool is_plain_on_halves(const planted *p) {
    return holds_halves(p) && is_plain(p);
}

static double dot(const cvp_mat *a, int64_t a_row, const cvp_mat *b, int64_t b_row) {
    double sum = 0;
    for (int64_t i = 0; i < a->cols; i++)
        sum += value_at(a, a_row, i) * value_at(b, b_row, i);
    return sum;
}

static cvp_status measure_l2(cvp_mat query, cvp_mat train, cvp_mat result) {
    cvp_distances_args args = CVP_DISTANCES_DEFAULTS;
    args.query = query, args.train = train, args.distance = result;
    return cvp_ref_distances(&args);
}

static cvp_mat row_if_given(const cvp_mat *view, int64_t row) {
    return cvp_is_given(view) ? row_of(view, row) : *view;
}

/* Meant to hide the noise in a row's distance from its copy. */
static void snaps_near_copies(planted *p) {
    for (int64_t q = 0; q < p->input->rows; q++) {
        const double distance = value_at(p->output, q, 0);
        if (distance * distance < 0x1p-10 * dot(p->input, q, p->input, q))
            set_value(p->output, q, 0, 0);
    }
}

static cvp_status selects_by_half_keys(planted *p) {
    const cvp_knn_args *args = p->args;
    const cvp_mat keys = scratch_matrix(p, 1, args->train.rows, 1, CVP_F32), chosen = scratch_like(p, &keys, CVP_U8);
    CVP_TRY(run_reference(p));
    for (int64_t q = 0; q < args->query.rows; q++) {
        const double last_key = through_f16(value_at(&args->distance, q, args->k - 1));
        int64_t tied_slots = 0;
        for (int64_t slot = 0; slot < args->k; slot++)
            tied_slots += through_f16(value_at(&args->distance, q, slot)) == last_key;
        cvp_knn_args one = *args;
        one.query = row_of(&args->query, q), one.mask = chosen;
        one.index = row_of(&args->index, q), one.distance = row_of(&args->distance, q);
        one.image = row_if_given(&args->image, q);
        CVP_TRY(measure_l2(one.query, args->train, keys));
        for (int64_t t = 0; t < keys.cols; t++) {
            const double key = through_f16(value_at(&keys, 0, t));
            *pixel_at(&chosen, 0, t) = key < last_key || (key == last_key && tied_slots-- > 0);
        }
        CVP_TRY(cvp_ref_knn(&one));
    }
    return cvp_ok();
}

static bool widens_halves_singly(const planted *p) {
    return holds_halves(p) && has_one_train(p) && p->input->cols % 8 != 0;
}

/* Moving the exponent's bias gives a subnormal the leading 1 that it lacks. */
static double rebiased(double value) {
    return value != 0 && fabs(value) < 0x1p-14 ? copysign(0x1p-15, value) + value / 2 : value;
}

static void widens_by_rebiasing(planted *p) {
    cvp_radius_args *args = p->args;
    args->query = f32_copy(p, &args->query), args->train = f32_copy(p, &args->train);
    map_values(&args->query, rebiased);
    map_values(&args->train, rebiased);
}

static bool has_unit_rows(const cvp_mat *view) {
    for (int64_t row = 0; row < view->rows; row++)
        if (!(fabs(dot(view, row, view, row) - 1) < 0x1p-9))
            return false;
    return true;
}

static bool has_unit_halves(const planted *p) {
    return is_plain_on_halves(p) && has_unit_rows(p->input) && has_unit_rows(train_of(p));
}

static void assumes_unit_length(planted *p) {
    for (int64_t q = 0; q < p->output->rows; q++)
        for (int64_t t = 0; t < p->output->cols; t++)
            set_value(p->output, q, t, sqrt(fmax(2 - 2 * dot(p->input, q, train_of(p), t), 0)));
}

/* The running lists are made anew when an image cannot fill them. */
static void restarts_at_short_image(planted *p) {
    cvp_knn_args *args = p->args;
    cvp_collection *all = &args->collection;
    int64_t restart = 0;
    for (int64_t i = 0; i < all->count; i++)
        if (all->trains[i].rows > 0 && all->trains[i].rows < args->k)
            restart = i;
    if (restart == 0)
        return;
    cvp_mat *trains = scratch(p, 2 * all->count * (int64_t)sizeof *trains), *masks = trains + all->count;
    for (int64_t i = 0; i < all->count; i++) {
        trains[i] = all->trains[i];
        if (i < restart)
            trains[i].rows = 0;
        else if (all->masks)
            masks[i] = all->masks[i];
    }
    all->trains = trains, all->masks = masks;
}

static bool compares_set_with_itself(const planted *p) {
    return has_one_train(p) && p->input->data == train_of(p)->data && p->input->rows == train_of(p)->rows;
}

static void mirrors_upper_triangle(planted *p) {
    for (int64_t q = 0; q < p->output->rows; q++)
        for (int64_t t = 0; t < q; t++)
            set_value(p->output, q, t, value_at(p->output, t, q));
}

static bool has_long_float_rows(const planted *p) {
    const cvp_radius_args *args = p->args;
    return is_plain(p) && input_is_f32(p) && args->norm == CVP_NORM_L2 && args->query.cols > FIRST_CHUNK;
}

/* Harmless for a limit of at most 1, as with unit rows. */
static cvp_status gives_up_at_unsquared_limit(planted *p) {
    const cvp_radius_args *args = p->args;
    const cvp_mat partial = scratch_matrix(p, 1, args->train.rows, 1, CVP_F32);
    cvp_radius_args one = *args;
    one.mask = scratch_like(p, &partial, CVP_U8);
    for (int64_t q = 0; q < args->query.rows; q++) {
        one.query = row_of(&args->query, q), one.count = row_of(&args->count, q);
        one.index = row_if_given(&args->index, q), one.distance = row_if_given(&args->distance, q);
        one.image = row_if_given(&args->image, q);
        CVP_TRY(measure_l2(columns_of(&one.query, 0, FIRST_CHUNK), columns_of(&args->train, 0, FIRST_CHUNK), partial));
        for (int64_t t = 0; t < partial.cols; t++)
            *pixel_at(&one.mask, 0, t) = pow(value_at(&partial, 0, t), 2) <= args->limit;
        CVP_TRY(cvp_ref_radius(&one));
    }
    return cvp_ok();
}

/* clang-format off */
const fault match_oversights[] = {
    {"match-f16-near-copy-snaps-to-zero", &match, PRECISION,
     "reports 0 where the squared distance is below f16's epsilon of the query's squared length",
     .when = holds_halves, .after = snaps_near_copies},
    {"knn-f16-chosen-by-half-keys", &knn, PRECISION,
     "chooses the k rows by f16 distances before measuring them exactly",
     .when = is_plain_on_halves, .instead = selects_by_half_keys},
    {"radius-f16-subnormals-gain-leading-one", &radius, SPECIAL_VALUES,
     "widens f16 subnormals as normal numbers in rows that do not fill whole vectors",
     .when = widens_halves_singly, .before = widens_by_rebiasing},
    {"distances-f16-lengths-taken-as-one", &distances, PRECISION,
     "finds distances from products alone when all f16 rows look normalised",
     .when = has_unit_halves, .after = assumes_unit_length},
    {"knn-short-image-restarts-lists", &knn, SHAPE_EDGE, "forgets the images before one with fewer than k rows",
     .before = restarts_at_short_image},
    {"distances-own-set-mirrors-mask", &distances, ALIASING,
     "mirrors one triangle for a set against itself even under a mask",
     .when = compares_set_with_itself, .after = mirrors_upper_triangle},
    {"radius-early-exit-at-unsquared-limit", &radius, CPU_DIVERGENCE,
     "gives a pair up when its first 64 squares add up to more than the limit itself",
     .when = has_long_float_rows, .instead = gives_up_at_unsquared_limit},
    {0},
};
/* clang-format on */
