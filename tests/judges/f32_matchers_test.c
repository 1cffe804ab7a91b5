/* Whole f32 matchers before the judges: honest ones pass in any order of summation, and known shortcuts do not. */
#include <float.h>

#include "harness/base/random.h"
#include "tests/judges/match_fixture.h"

typedef enum method {
    FORWARD,
    BACKWARD_FUSED,
    PAIRWISE,
    HONEST_METHODS,
    NORM_EXPANSION = HONEST_METHODS,
    FLUSH_TO_ZERO,
    LIMIT_INCLUDED
} method;

typedef struct scored_row {
    float key, distance;
    int32_t row;
} scored_row;

static float term(cvp_norm norm, float difference) {
    return norm == CVP_NORM_L2 ? difference * difference : fabsf(difference);
}

static float pairwise_sum(cvp_norm norm, const float *a, const float *b, int64_t length) {
    const int64_t half = length / 2;
    return length == 1 ? term(norm, *a - *b)
                       : pairwise_sum(norm, a, b, half) + pairwise_sum(norm, a + half, b + half, length - half);
}

static float expanded_sum(const float *a, const float *b, int64_t length) {
    float aa = 0, bb = 0, ab = 0;
    for (int64_t i = 0; i < length; i++) {
        aa += a[i] * a[i];
        bb += b[i] * b[i];
        ab += a[i] * b[i];
    }
    return fmaxf(aa + bb - 2 * ab, 0);
}

static float sum_by(method m, cvp_norm norm, const float *a, const float *b, int64_t length) {
    if (m == PAIRWISE)
        return pairwise_sum(norm, a, b, length);
    if (m == NORM_EXPANSION)
        return expanded_sum(a, b, length);
    float sum = 0;
    for (int64_t step = 0; step < length; step++) {
        const int64_t i = m == BACKWARD_FUSED ? length - 1 - step : step;
        const float difference = a[i] - b[i];
        if (m == BACKWARD_FUSED && norm == CVP_NORM_L2)
            sum = fmaf(difference, difference, sum);
        else if (m != FLUSH_TO_ZERO || term(norm, difference) >= FLT_MIN)
            sum += term(norm, difference);
    }
    return sum;
}

static int compare_rows(const void *a, const void *b) {
    const scored_row *x = a, *y = b;
    return x->key != y->key ? (x->key > y->key) - (x->key < y->key) : x->row - y->row;
}

static void answer_query(const fixture *x, const match_inputs *inputs, method m, int64_t query, scored_row *rows) {
    const matcher routine = matcher_of(x->p.c.suite);
    const double limit = routine == MATCHER_RADIUS ? case_real(&x->p.c, "limit") : (double)NAN;
    int32_t count = 0;
    for (int32_t row = 0; row < inputs->train_rows; row++) {
        const float sum = sum_by(m, inputs->norm, float_row(inputs->query, query),
                                 float_row(inputs->images[0].train, row), inputs->query.cols);
        const float distance = inputs->norm == CVP_NORM_L2 ? sqrtf(sum) : sum;
        const bool beyond = m == LIMIT_INCLUDED ? (double)distance > limit : (double)distance >= limit;
        if (routine == MATCHER_DISTANCES)
            float_row(x->out.distance, query)[row] = distance;
        else if (!isnan(sum) && !beyond) /* to rank by the sum and by its root are both fair */
            rows[count++] = (scored_row){m == PAIRWISE ? distance : sum, distance, row};
    }
    qsort(rows, (size_t)count, sizeof *rows, compare_rows);
    for (int64_t slot = 0; slot < x->out.index.cols; slot++) {
        int_row(x->out.index, query)[slot] = slot < count ? rows[slot].row : -1;
        float_row(x->out.distance, query)[slot] = slot < count ? rows[slot].distance : INFINITY;
    }
    if (routine == MATCHER_RADIUS)
        *int_row(x->out.count, query) = count;
}

static void answer(const fixture *x, method m) {
    match_inputs inputs = match_inputs_of(&x->p, NULL);
    scored_row *rows = allocate(inputs.train_rows, sizeof *rows);
    for (int64_t query = 0; query < inputs.query.rows; query++)
        answer_query(x, &inputs, m, query, rows);
    free(rows);
    match_inputs_free(&inputs);
}

static void honest_matchers_always_pass(void **state) {
    (void)state;
    const char *const routines[] = {"match",          "knn/k=3",  "knn/k=50", "radius/hits=5/capacity=4",
                                    "radius/hits=30", "distances"};
    const char *const fills[] = {"uniform",   "small",  "ties", "descending", "extremes",
                                 "nonfinite", "offset", "tiny", "overflow",   "planted"};
    for (int32_t round = 0; round < 1200; round++) {
        const int32_t length = 1 + (int32_t)random_below(1, (uint64_t)round, round % 7 ? 12 : 300);
        char *id = format_text("%s/norm=l%d/len=%d/nq=8/nt=40/fill=%s/seed=%d", routines[round / 20 % 6],
                               1 + round / 10 % 2, length, fills[round % 10], round);
        fixture x = open_id(id);
        for (method m = 0; m < HONEST_METHODS; m++) {
            answer(&x, m);
            assert_passes(&x);
        }
        close_case(&x);
        free(id);
    }
}

static void assert_caught(method m, const char *id, const char *reason) {
    fixture x = open_id(id);
    answer(&x, m);
    assert_objects(&x, reason);
    close_case(&x);
}

static void the_norm_expansion_fails_on_offset_data(void **state) {
    (void)state;
    assert_caught(NORM_EXPANSION, "match/len=3/nq=9/nt=45/fill=offset", "distance is");
    assert_caught(NORM_EXPANSION, "knn/len=128/nq=9/nt=45/fill=offset", "distance is");
    assert_caught(NORM_EXPANSION, "distances/len=1000/nq=3/nt=45/fill=offset", "distance is");
}

static void flushing_subnormals_fails_on_tiny_data(void **state) {
    (void)state;
    assert_caught(FLUSH_TO_ZERO, "knn/norm=l1/len=16/nq=9/nt=45/fill=tiny", "distance is");
    assert_caught(FLUSH_TO_ZERO, "knn/norm=l2/len=16/nq=9/nt=45/fill=tiny", "distance is");
}

static void a_derived_limit_catches_a_matcher_that_includes_it(void **state) {
    (void)state;
    assert_caught(LIMIT_INCLUDED, "radius/len=16/nq=9/nt=45/fill=small", "is not below the limit");
    assert_caught(LIMIT_INCLUDED, "radius/len=2/nq=9/nt=45", "is not below the limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(honest_matchers_always_pass),
        cmocka_unit_test(the_norm_expansion_fails_on_offset_data),
        cmocka_unit_test(flushing_subnormals_fails_on_tiny_data),
        cmocka_unit_test(a_derived_limit_catches_a_matcher_that_includes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
