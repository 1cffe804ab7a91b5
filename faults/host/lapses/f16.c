/* Lapses of the matchers on f16. */
#include "faults/host/mishaps.h"

static const subject match = MASKED_SUBJECT(match, query, index);
static const subject knn = MASKED_SUBJECT(knn, query, index);
static const subject radius = MASKED_SUBJECT(radius, query, index);
static const subject distances = MASKED_SUBJECT(distances, query, distance);

/* All matchers begin with the same fields. */
static cvp_mat *train_of(const planted *p) {
    return (cvp_mat *)((char *)p->args + OFFSET(match, train));
}

static bool is_f16(const planted *p) {
    return p->input->type == CVP_F16 && !cvp_is_empty(p->input) && !cvp_is_empty(train_of(p));
}

static bool is_f16_in_eights(const planted *p) {
    return is_f16(p) && p->input->cols % 8 == 0 && !has_mask(p);
}

static void subtracts_in_f16(planted *p) {
    for (int64_t query = 0; query < p->input->rows; query++)
        for (int64_t row = 0; row < train_of(p)->rows; row++) {
            double total = 0;
            for (int64_t i = 0; i < p->input->cols; i++)
                total += pow(through_f16(value_at(p->input, query, i) - value_at(train_of(p), row, i)), 2);
            set_value(p->output, query, row, sqrt(total));
        }
}

static bool is_f16_of_256_for_two(const planted *p) {
    return is_f16(p) && p->input->cols == 256 && ((const cvp_knn_args *)p->args)->k == 2;
}

static double without_subnormal(double value) {
    return fabs(value) < 0x1p-14 ? 0 : value;
}

static void flushes_train(planted *p) {
    map_copy(p, train_of(p), without_subnormal);
}

static void rounds_limit(planted *p) {
    cvp_radius_args *args = p->args;
    args->limit = through_f16(args->limit);
}

static bool has_odd_f16_pitch(const planted *p) {
    return is_f16(p) && train_of(p)->pitch % 4 != 0 && train_of(p)->pitch > cvp_row_bytes(train_of(p)) &&
           p->input->cols % 2 == 0;
}

static void counts_pitch_in_pairs(planted *p) {
    train_of(p)->pitch -= 2;
}

static void widens_by_shifting(planted *p) {
    cvp_mat *const sides[] = {p->input, train_of(p)};
    for (int32_t side = 0; side < 2; side++) {
        const cvp_mat wide = scratch_like(p, sides[side], CVP_F32);
        for (int64_t row = 0; row < wide.rows; row++)
            for (int64_t i = 0; i < wide.cols; i++) {
                const double value = value_at(sides[side], row, i);
                set_value(&wide, row, i, isinf(value) ? copysign(0x1p16, value) : value);
            }
        *sides[side] = wide;
    }
}

/* clang-format off */
const fault f16_lapses[] = {
    {"distances-f16-differences", &distances, PRECISION, "subtracts whole vectors of f16 in f16",
     .when = is_f16_in_eights, .after = subtracts_in_f16},
    {"knn-f16-256-flushed", &knn, TOOLCHAIN, "flushes subnormal train values for f16 rows of 256 and k = 2",
     .when = is_f16_of_256_for_two, .before = flushes_train},
    {"radius-limit-in-f16", &radius, PRECISION, "rounds the limit to the descriptors' f16",
     .when = is_f16, .before = rounds_limit},
    {"match-f16-pitch-in-pairs", &match, ROI_PITCH, "counts the train's pitch in pairs of f16",
     .when = has_odd_f16_pitch, .before = counts_pitch_in_pairs},
    {"knn-f16-infinity-finite", &knn, SPECIAL_VALUES, "widens f16 by a shift, so infinity reads 65,536",
     .when = is_f16, .before = widens_by_shifting},
    {0},
};
/* clang-format on */
