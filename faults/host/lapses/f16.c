/* Lapses of the matchers on f16. */
#include "faults/host/mishaps.h"

static const subject match = MASKED_SUBJECT(match, query, index);
static const subject knn = MASKED_SUBJECT(knn, query, index);

/* All matchers begin with the same fields. */
static cvp_mat *train_of(const planted *p) {
    return (cvp_mat *)((char *)p->args + OFFSET(match, train));
}

static bool is_f16(const planted *p) {
    return p->input->type == CVP_F16 && !cvp_is_empty(p->input) && !cvp_is_empty(train_of(p));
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

static bool has_odd_f16_pitch(const planted *p) {
    return is_f16(p) && train_of(p)->pitch % 4 != 0 && train_of(p)->pitch > cvp_row_bytes(train_of(p)) &&
           p->input->cols % 2 == 0;
}

static void counts_pitch_in_pairs(planted *p) {
    train_of(p)->pitch -= 2;
}

/* clang-format off */
const fault f16_lapses[] = {
    {"knn-f16-256-flushed", &knn, TOOLCHAIN, "flushes subnormal train values for f16 rows of 256 and k = 2",
     .when = is_f16_of_256_for_two, .before = flushes_train},
    {"match-f16-pitch-in-pairs", &match, ROI_PITCH, "counts the train's pitch in pairs of f16",
     .when = has_odd_f16_pitch, .before = counts_pitch_in_pairs},
    {0},
};
/* clang-format on */
