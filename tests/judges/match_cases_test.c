/* The matcher cases set the traps that they are named for. */
#include "harness/engine/calls/ceiling.h"
#include "harness/engine/cases/select.h"
#include "harness/routines/match/recipe.h"
#include "tests/judges/match_fixture.h"

static void quick_covers_every_pair_mask_and_generated_fill(void **state) {
    (void)state;
    const char *const routines[] = {"match", "knn", "radius", "distances"};
    for (int32_t i = 0; i < CVP_COUNT(routines); i++) {
        case_list list;
        assert_ok(select_cases(
            &(selection){.written_only = true, .kind = GRID_QUICK, .filters = &routines[i], .filter_count = 1}, &list));
        uint32_t pairs = 0, masks = 0, fills = 0;
        for (int64_t j = 0; j < list.count; j++) {
            const match_recipe recipe = match_recipe_of(&list.cases[j]);
            pairs |= 1U << (3 * recipe.type + recipe.norm);
            masks |= 1U << recipe.mask;
            fills |= recipe.fill < FILL_SIFT_U8 ? 1U << recipe.fill : 0;
        }
        assert_int_equal(__builtin_popcount(pairs), MATCH_PAIR_COUNT + 1); /* and f16 */
        assert_int_equal(__builtin_popcount(masks), MASK_EMPTY + 1);
        assert_int_equal(__builtin_popcount(fills), FILL_SIFT_U8);
        free(list.cases);
    }
}

static void impossible_recipes_name_their_cause(void **state) {
    (void)state;
    const char *const refused[][2] = {
        {"knn/norm=hamming", "needs an integer type"}, {"knn/type=u8/fill=tiny", "needs type=f32"},
        {"knn/type=s8/fill=near", "needs type=f32"},   {"knn/fill=warped_surf", "needs type=f32/len=64"},
        {"knn/type=f16/norm=l1", "needs norm=l2"},     {"knn/type=f16/fill=close", "needs an integer type"},
        {"knn/mask=some", "needs images=2"},           {"knn/fill=orb", "type=u8/len=32/nq=1500/nt=1999"}};
    for (int32_t i = 0; i < CVP_COUNT(refused); i++) {
        test_case c;
        const cvp_status status = case_parse(refused[i][0], &c);
        assert_non_null(strstr(status.message, refused[i][1]));
    }
}

static void hits_gives_about_that_many_matches(void **state) {
    (void)state;
    fixture x = open_id("radius/len=16/nq=1000/nt=1000/hits=10");
    int64_t total = 0;
    for (int64_t query = 0; query < 1000; query++)
        total += *int_row(x.out.count, query);
    assert_in_range(total, 9000, 11000);
    close_case(&x);
}

static void descending_rows_each_beat_the_one_before(void **state) {
    (void)state;
    fixture x = open_id("distances/type=u8/len=5/nq=1/nt=300/fill=descending");
    const float *distances = x.out.distance.data;
    for (int64_t row = 1; row < 300; row++)
        assert_true(distances[row] < distances[row - 1]);
    close_case(&x);
}

static void planted_rows_are_the_nearest(void **state) {
    (void)state;
    fixture x = open_id("match/type=s8/len=16/nq=9/nt=300/fill=planted");
    const int32_t rows[] = {299, 0, 256, 288, 149, 31, 32, 127, 128};
    assert_memory_equal(x.out.index.data, rows, sizeof rows);
    close_case(&x);
}

static void close_sums_are_out_of_row_order_at_one_f32_distance(void **state) {
    (void)state;
    fixture x = open_id("knn/type=u16/len=64/nq=1/nt=40/k=40/fill=close");
    int32_t found = 0;
    for (int64_t slot = 1; slot < 40; slot++)
        found += float_row(x.out.distance, 0)[slot] == float_row(x.out.distance, 0)[slot - 1] &&
                 int_row(x.out.index, 0)[slot] < int_row(x.out.index, 0)[slot - 1];
    assert_true(found > 0);
    close_case(&x);
}

static void a_collection_holds_all_rows_and_an_empty_image(void **state) {
    (void)state;
    fixture x = open_id("knn/len=4/nq=2/nt=100/images=3/mask=some");
    match_inputs inputs = match_inputs_of(&x.p, NULL);
    assert_int_equal(inputs.image_count, 3);
    assert_int_equal(inputs.train_rows, 100);
    assert_int_equal(inputs.images[0].train.rows * inputs.images[1].train.rows * inputs.images[2].train.rows, 0);
    assert_true(cvp_is_given(&inputs.images[0].mask) != cvp_is_given(&inputs.images[1].mask));
    match_inputs_free(&inputs);
    close_case(&x);
}

static void missing_inputs_are_named(void **state) {
    (void)state;
    problem p = {.c = case_defaults(&radius_suite)};
    const char *const steps[][2] = {{"query: is missing", "query"},
                                    {"train: is missing", "train"},
                                    {"limit: is missing", "mask"},
                                    {"limit: is missing", "train"},
                                    {"mask: 1 given for 2", "mask"}};
    for (int32_t i = 0; i < CVP_COUNT(steps); i++) {
        const cvp_status status = problem_add_outputs(&p);
        assert_non_null(strstr(status.message, steps[i][0]));
        assert_ok(problem_add(&p, steps[i][1], ROLE_INPUT, shape_of(1, 1, 1, CVP_U8), NULL));
    }
    problem_free(&p);
}

static void assert_limited_by(const char *id, const double ceilings[CVP_CEILING_COUNT], const char *unit, double ns) {
    test_case c;
    assert_ok(case_parse(id, &c));
    const time_floor least = floor_of(c.suite->estimate(&c), ceilings);
    assert_string_equal(least.limit, unit);
    assert_float_equal(least.ns / (1024.0 * 1024 * 128), ns, 1e-6);
}

static void the_floor_takes_the_faster_way_that_the_card_has(void **state) {
    (void)state;
    double ceilings[CVP_CEILING_COUNT] = {1e12, 1e12, 1e12, 1e9, 1e9, 1e9, 1e9, 1e9, 4e9, 8e9, 128e9};
    assert_limited_by("knn", ceilings, "matrix_f16", 0.25);
    assert_limited_by("knn/type=f16", ceilings, "matrix_f16", 0.25);
    assert_limited_by("distances", ceilings, "f32", 2);
    assert_limited_by("knn/norm=l1", ceilings, "f32", 2);
    assert_limited_by("distances/type=s8", ceilings, "matrix_u8", 0.125);
    assert_limited_by("knn/type=u16/norm=hamming", ceilings, "matrix_b1", 0.125);
    ceilings[CVP_CEILING_MATRIX_U8] = 1e9;
    ceilings[CVP_CEILING_MATRIX_B1] = 0;
    assert_limited_by("knn/type=u8", ceilings, "byte_difference", 0.25);
    assert_limited_by("knn/type=u16/norm=hamming", ceilings, "popcount", 0.375);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quick_covers_every_pair_mask_and_generated_fill),
        cmocka_unit_test(impossible_recipes_name_their_cause),
        cmocka_unit_test(hits_gives_about_that_many_matches),
        cmocka_unit_test(descending_rows_each_beat_the_one_before),
        cmocka_unit_test(planted_rows_are_the_nearest),
        cmocka_unit_test(close_sums_are_out_of_row_order_at_one_f32_distance),
        cmocka_unit_test(a_collection_holds_all_rows_and_an_empty_image),
        cmocka_unit_test(missing_inputs_are_named),
        cmocka_unit_test(the_floor_takes_the_faster_way_that_the_card_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
