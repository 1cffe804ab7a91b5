/* Blunders of the matchers on f16. */
#include "faults/host/mishaps.h"

static const subject match = SUBJECT(match, query, distance);
static const subject knn = SUBJECT(knn, query, distance);
static const subject radius = SUBJECT(radius, query, distance);
static const subject distances = SUBJECT(distances, query, distance);

static bool input_is_f16(const planted *p) {
    return p->input->type == CVP_F16;
}

static void widen(planted *p, cvp_mat *view, double (*decode)(double value)) {
    if (!cvp_is_given(view))
        return;
    const cvp_mat wide = scratch_like(p, view, CVP_F32);
    for (int64_t row = 0; row < wide.rows; row++)
        for (int64_t col = 0; col < wide.cols; col++)
            set_value(&wide, row, col, decode(value_at(view, row, col)));
    *view = wide;
}

static void widen_all(planted *p, cvp_mat *train, cvp_collection *collection, double (*decode)(double value)) {
    widen(p, p->input, decode);
    widen(p, train, decode);
    if (!collection->trains)
        return;
    cvp_mat *trains = scratch(p, collection->count * (int64_t)sizeof *trains);
    for (int64_t i = 0; i < collection->count; i++) {
        trains[i] = collection->trains[i];
        widen(p, &trains[i], decode);
    }
    collection->trains = trains;
}

static bool finds_two_by_vectors(const planted *p) {
    return input_is_f16(p) && p->input->cols % 8 == 0 && ((const cvp_knn_args *)p->args)->k <= 2;
}

static double without_subnormals(double value) {
    return fabs(value) < 0x1p-14 ? 0 : value;
}

static void flushes_halves(planted *p) {
    cvp_knn_args *args = p->args;
    widen_all(p, &args->train, &args->collection, without_subnormals);
}

/* The largest exponent is read as any other. */
static double without_infinity(double value) {
    return isinf(value) ? copysign(0x1p16, value) : value;
}

static void shifts_exponents(planted *p) {
    cvp_distances_args *args = p->args;
    widen_all(p, &args->train, &args->collection, without_infinity);
}

static bool matches_256_halves(const planted *p) {
    return input_is_f16(p) && p->input->cols == 256 && !((const cvp_match_args *)p->args)->collection.trains;
}

static void subtracts_in_f16(planted *p) {
    const cvp_match_args *args = p->args;
    for (int64_t query = 0; query < args->query.rows; query++) {
        const int32_t row = *(const int32_t *)cvp_row(&args->index, query);
        if (row < 0)
            continue;
        double sum = 0;
        for (int64_t i = 0; i < args->query.cols; i++)
            sum += pow(through_f16(value_at(&args->query, query, i) - value_at(&args->train, row, i)), 2);
        set_value(&args->distance, query, 0, sqrt(sum));
    }
}

static void narrows_limit(planted *p) {
    cvp_radius_args *args = p->args;
    args->limit = through_f16(args->limit);
}

/* clang-format off */
const fault f16_blunders[] = {
    {"knn-f16-vector-flush", &knn, TOOLCHAIN, "flushes subnormal f16 in its vector path for k up to 2",
     .when = finds_two_by_vectors, .before = flushes_halves},
    {"distances-f16-finite-infinity", &distances, SPECIAL_VALUES, "widens f16 by shifts, so infinity reads as 65,536",
     .when = input_is_f16, .before = shifts_exponents},
    {"match-f16-packed-differences", &match, PRECISION, "subtracts rows of 256 in f16, and sums in f32",
     .when = matches_256_halves, .after = subtracts_in_f16},
    {"radius-f16-narrowed-limit", &radius, PRECISION, "keeps the limit in the descriptors' type, f16",
     .when = input_is_f16, .before = narrows_limit},
    {0},
};
/* clang-format on */
