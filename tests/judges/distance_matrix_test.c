/* The judge of `distances`, against right and wrong matrices. */
#include "harness/routines/match/judges/pair_distance.h"
#include "tests/judges/match_fixture.h"

static void every_entry_is_judged(void **state) {
    (void)state;
    fixture x = open_id("distances/type=s16/norm=l2/len=7/nq=3/nt=11/images=4");
    assert_passes(&x);
    for (int64_t query = 0; query < 3; query++) {
        for (int64_t slot = 0; slot < 11; slot++) {
            float *entry = &float_row(x.out.distance, query)[slot];
            *entry = nextafterf(*entry, INFINITY);
            char *where = format_text("query %d, slot %d: distance is", (int32_t)query, (int32_t)slot);
            assert_objects(&x, where);
            free(where);
        }
    }
    close_case(&x);
}

static void nothing_written_is_refused(void **state) {
    (void)state;
    fixture x = open_id("distances/len=7/nq=3/nt=11");
    for (int32_t byte = 0; byte <= 0xff; byte += 0x55) {
        memset(x.out.distance.data, byte, (size_t)cvp_span_bytes(&x.out.distance));
        assert_objects(&x, "query 0, slot 0: distance is");
    }
    close_case(&x);
}

static void the_bound_is_sharp(void **state) {
    (void)state;
    fixture x = open_id("distances/len=64/nq=1/nt=1");
    match_inputs inputs = match_inputs_of(&x.p, NULL);
    const pair_distance pair = measure_pair(&inputs, 0, input(&x, "train").data);
    float *entry = x.out.distance.data;
    *entry = pair.highest;
    assert_passes(&x);
    const finding at_bound = verdict(&x, false);
    assert_true(at_bound.bound > 0 && at_bound.error == at_bound.bound);
    *entry = nextafterf(pair.highest, INFINITY);
    assert_objects(&x, "distance is");
    *entry = nextafterf(pair.lowest, 0);
    assert_objects(&x, "distance is");
    match_inputs_free(&inputs);
    close_case(&x);
}

static void infinity_belongs_exactly_where_masked(void **state) {
    (void)state;
    fixture x = open_id("distances/len=7/nq=2/nt=40/mask=rows");
    assert_passes(&x);
    float_row(x.out.distance, 1)[39] = 1;
    assert_objects(&x, "query 1, slot 39: the pair is masked");
    for (int64_t slot = 0; slot < 40; slot++)
        float_row(x.out.distance, 0)[slot] = INFINITY;
    assert_objects(&x, "distance is inf");
    close_case(&x);
}

static void nan_belongs_exactly_where_the_pair_is_nan(void **state) {
    (void)state;
    fixture x = open_id("distances/len=7/nq=2/nt=3");
    float_row(input(&x, "train"), 2)[6] = NAN;
    solve(&x);
    assert_passes(&x);
    float_row(x.out.distance, 1)[2] = INFINITY;
    assert_objects(&x, "query 1, slot 2: distance is inf");
    float_row(x.out.distance, 1)[1] = NAN;
    assert_objects(&x, "query 1, slot 1: distance is nan");
    close_case(&x);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_entry_is_judged),
        cmocka_unit_test(nothing_written_is_refused),
        cmocka_unit_test(the_bound_is_sharp),
        cmocka_unit_test(infinity_belongs_exactly_where_masked),
        cmocka_unit_test(nan_belongs_exactly_where_the_pair_is_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
