/* The fills that are aimed at a filter in f16 defeat a plain one, and the SURF fill keeps its promises. */
#include <omp.h>

#include "harness/routines/match/judges/pair_distance.h"
#include "harness/routines/match/warped_surf.h"
#include "tests/judges/match_fixture.h"

typedef struct ranked {
    double score;
    int32_t row;
} ranked;

static float through_f16(float value) {
    if (value == 0 || !isfinite(value))
        return value;
    const float step = ldexpf(1, (int)cvp_max(ilogbf(value), -14) - 10), rounded = rintf(value / step) * step;
    return fabsf(rounded) > 65504 ? copysignf(INFINITY, value) : rounded;
}

/* Sums are in f64, so that only the rounding of the elements is to blame. */
static double expanded_score(const float *query, const float *train, int64_t length) {
    double score = 0;
    for (int64_t i = 0; i < length; i++) {
        const double q = through_f16(query[i]), t = through_f16(train[i]);
        score += t * t - 2 * q * t;
    }
    return isnan(score) ? HUGE_VAL : score;
}

static int by_score(const void *a, const void *b) {
    const ranked *first = a, *second = b;
    if (first->score == second->score)
        return first->row - second->row;
    return first->score < second->score ? -1 : 1;
}

/* Keeps the best `kept` rows by f16 products, and ranks and reports those by their true distances: only an omission can
 * be wrong. */
static bool plain_filter_passes(const char *fill, int32_t k, int32_t kept) {
    char *id = format_text("knn/len=64/nq=24/nt=400/k=%d/fill=%s", k, fill);
    fixture x = open_id(id);
    assert_passes(&x);
    match_inputs inputs = match_inputs_of(&x.p, NULL);
    const cvp_mat train = input(&x, "train");
    ranked *rows = allocate(train.rows, sizeof *rows);
    for (int64_t query = 0; query < inputs.query.rows; query++) {
        for (int32_t row = 0; row < train.rows; row++)
            rows[row] =
                (ranked){expanded_score(float_row(inputs.query, query), float_row(train, row), train.cols), row};
        qsort(rows, (size_t)train.rows, sizeof *rows, by_score);
        for (int32_t i = 0; i < kept; i++)
            rows[i].score = measure_pair(&inputs, query, float_row(train, rows[i].row)).nearest;
        qsort(rows, (size_t)kept, sizeof *rows, by_score);
        for (int32_t slot = 0; slot < k; slot++) {
            int_row(x.out.index, query)[slot] = rows[slot].row;
            float_row(x.out.distance, query)[slot] = (float)rows[slot].score;
        }
    }
    const bool passes = !verdict(&x, true).wrong;
    free(rows);
    match_inputs_free(&inputs);
    close_case(&x);
    free(id);
    return passes;
}

static void a_plain_f16_filter_drops_true_neighbours(void **state) {
    (void)state;
    const char *const fills[] = {"apart", "clusters", "scales", "large", "faint", "near", "reversed"};
    for (int32_t k = 2; k <= 32; k *= 4) {
        assert_true(plain_filter_passes("small", k, k));
        for (int32_t i = 0; i < CVP_COUNT(fills); i++) {
            if (plain_filter_passes(fills[i], k, k))
                fail_msg("fill=%s lets a plain filter pass at k=%d", fills[i], k);
            assert_true(plain_filter_passes(fills[i], k, 400));
        }
    }
}

static void spare_candidates_do_not_save_it_from_reversed_rows(void **state) {
    (void)state;
    assert_true(plain_filter_passes("uniform", 2, 60));
    assert_false(plain_filter_passes("reversed", 2, 60));
}

static int64_t train_rows_beyond(const char *id, float limit) {
    fixture x = open_id(id);
    const cvp_mat train = input(&x, "train");
    int64_t count = 0;
    for (int64_t row = 0; row < train.rows; row++) {
        bool beyond = false;
        for (int64_t i = 0; i < train.cols; i++)
            beyond |= !(fabsf(float_row(train, row)[i]) <= limit);
        count += beyond;
    }
    close_case(&x);
    return count;
}

static void outliers_and_holes_are_few(void **state) {
    (void)state;
    assert_int_equal(train_rows_beyond("knn/nq=1/nt=1000/fill=outlier", 1), 1);
    assert_int_equal(train_rows_beyond("knn/nq=1/nt=1000/fill=holes", 1e30F), 8);
}

enum { SURF_ROWS = 1500, SURF_ROW_BYTES = WARPED_SURF_LENGTH * sizeof(float) };

static int by_bytes(const void *a, const void *b) {
    return memcmp(a, b, SURF_ROW_BYTES);
}

/* The queries, then the train rows. */
static float *surf_rows(int threads) {
    omp_set_num_threads(threads);
    cvp_mat sides[2];
    assert_ok(
        warped_surf_make(&(match_recipe){.queries = SURF_ROWS, .train_rows = SURF_ROWS, .key = 1}, sides, sides + 1));
    float *rows = allocate(INT64_C(2) * SURF_ROWS, SURF_ROW_BYTES);
    for (int64_t i = 0; i < 2; i++) {
        memcpy(rows + i * SURF_ROWS * WARPED_SURF_LENGTH, sides[i].data, (size_t)cvp_span_bytes(&sides[i]));
        free(sides[i].data);
    }
    return rows;
}

static void surf_rows_are_distinct_unit_vectors_whatever_the_threads(void **state) {
    (void)state;
    const int64_t count = INT64_C(2) * SURF_ROWS;
    float *rows = surf_rows(3), *alone = surf_rows(1);
    assert_memory_equal(rows, alone, count * SURF_ROW_BYTES);
    qsort(rows, count, SURF_ROW_BYTES, by_bytes);
    for (int64_t row = 0; row < count; row++) {
        const float *values = rows + row * WARPED_SURF_LENGTH;
        float squares = 0;
        for (int32_t i = 0; i < WARPED_SURF_LENGTH; i++)
            squares += values[i] * values[i];
        assert_true(fabsf(squares - 1) < 1e-4F);
        assert_true(row == 0 || by_bytes(values - WARPED_SURF_LENGTH, values) != 0);
    }
    free(rows);
    free(alone);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_f16_filter_drops_true_neighbours),
        cmocka_unit_test(spare_candidates_do_not_save_it_from_reversed_rows),
        cmocka_unit_test(outliers_and_holes_are_few),
        cmocka_unit_test(surf_rows_are_distinct_unit_vectors_whatever_the_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
