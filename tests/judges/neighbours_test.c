/* The judge of `match`, `knn` and `radius`, against each kind of wrong answer. */
#include "harness/routines/match/judges/pair_distance.h"
#include "tests/judges/match_fixture.h"

static void set_slot(const fixture *x, int64_t query, int64_t slot, neighbour value) {
    int_row(x->out.index, query)[slot] = value.row;
    float_row(x->out.distance, query)[slot] = value.distance;
    if (cvp_is_given(&x->out.image))
        int_row(x->out.image, query)[slot] = value.image;
}

static void swap_slots(const fixture *x, int64_t query, int64_t a, int64_t b) {
    const neighbour first = neighbour_at(&x->out, query, a);
    set_slot(x, query, a, neighbour_at(&x->out, query, b));
    set_slot(x, query, b, first);
}

static const neighbour unfilled = {-1, -1, INFINITY};

static void nothing_written_is_refused(void **state) {
    (void)state;
    fixture x = open_id("match/len=9/nq=5/nt=30");
    const struct {
        int32_t byte;
        const char *reason;
    } poisons[] = {{0, "distance is 0"}, {0xff, "an unfilled slot has"}, {0xa5, "does not exist"}};
    for (int32_t i = 0; i < CVP_COUNT(poisons); i++) {
        memset(x.out.index.data, poisons[i].byte, 5 * sizeof(int32_t));
        memset(x.out.distance.data, poisons[i].byte, 5 * sizeof(float));
        assert_objects(&x, poisons[i].reason);
    }
    close_case(&x);
}

static void wrong_distances_are_refused(void **state) {
    (void)state;
    fixture x = on_a_line("knn", "", 3, (float[]){3, 0, 5});
    const float wrong[] = {NAN, INFINITY, nextafterf(3, 0), nextafterf(3, 4), 9};
    for (int32_t i = 0; i < CVP_COUNT(wrong); i++) {
        float_row(x.out.distance, 0)[1] = wrong[i];
        assert_objects(&x, "query 0, slot 1: distance is");
    }
    float_row(x.out.distance, 0)[0] = -0.0F;
    assert_objects(&x, "distance is -0, expected 0, bound 0");
    close_case(&x);
}

static void the_bound_is_sharp(void **state) {
    (void)state;
    fixture x = open_id("match/len=100/nq=1/nt=1");
    match_inputs inputs = match_inputs_of(&x.p, NULL);
    const pair_distance pair = measure_pair(&inputs, 0, input(&x, "train").data);
    set_slot(&x, 0, 0, (neighbour){0, 0, pair.lowest});
    assert_passes(&x);
    set_slot(&x, 0, 0, (neighbour){0, 0, nextafterf(pair.lowest, 0)});
    assert_objects(&x, "distance is");
    set_slot(&x, 0, 0, (neighbour){0, 0, nextafterf(pair.highest, INFINITY)});
    assert_objects(&x, "distance is");
    match_inputs_free(&inputs);
    close_case(&x);
}

static void dropped_repeated_and_misplaced_rows_are_refused(void **state) {
    (void)state;
    fixture x = on_a_line("knn", "", 4, (float[]){4, 2, 1, 3});
    set_slot(&x, 0, 1, (neighbour){0, 3, 3});
    assert_objects(&x, "the better row 1 of image 0");
    set_slot(&x, 0, 1, unfilled);
    assert_objects(&x, "slot 1: is unfilled");
    set_slot(&x, 0, 0, unfilled);
    assert_objects(&x, "follows an unfilled slot");
    set_slot(&x, 0, 1, (neighbour){0, 2, 1});
    assert_objects(&x, "slot 1: row 2 of image 0 is repeated");
    swap_slots(&x, 0, 0, 1);
    assert_objects(&x, "must come before");
    set_slot(&x, 0, 1, (neighbour){0, 4, 2});
    assert_objects(&x, "row 4 of image 0 does not exist");
    close_case(&x);
}

static void ties_go_to_the_earlier_row(void **state) {
    (void)state;
    fixture x = on_a_line("knn", "", 3, (float[]){2, -2, 2});
    swap_slots(&x, 0, 0, 1);
    assert_objects(&x, "must come before");
    set_slot(&x, 0, 1, (neighbour){0, 2, 2});
    assert_objects(&x, "the better row 1");
    close_case(&x);
}

static void identical_rows_tie_by_image_though_inexact(void **state) {
    (void)state;
    fixture x = open_id("knn/len=33/nq=1/nt=200/k=200/images=2/fill=ties");
    assert_passes(&x);
    int64_t slot = 199;
    while (int_row(x.out.image, 0)[slot - 1] == 1)
        slot--;
    assert_true(float_row(x.out.distance, 0)[slot - 1] == float_row(x.out.distance, 0)[slot]);
    swap_slots(&x, 0, slot - 1, slot);
    assert_objects(&x, "must come before");
    int_row(x.out.image, 0)[0] = 2;
    assert_objects(&x, "of image 2 does not exist");
    close_case(&x);
}

static void rows_within_the_bound_may_swap_but_distances_may_not_fall(void **state) {
    (void)state;
    fixture x = on_a_line("knn", "", 2, (float[]){1, 1});
    float_row(input(&x, "train"), 0)[1] = 0x1p-30F;
    float_row(input(&x, "train"), 1)[1] = 0x1p-29F;
    solve(&x);
    swap_slots(&x, 0, 0, 1);
    assert_passes(&x);
    float_row(x.out.distance, 0)[0] = nextafterf(1, 2);
    assert_objects(&x, "distance falls");
    close_case(&x);
}

static void integers_are_ranked_beyond_f32(void **state) {
    (void)state;
    fixture x = open_id("match/type=s32/norm=l1/len=1/nq=1/nt=2");
    *int_row(input(&x, "query"), 0) = 0;
    memcpy(input(&x, "train").data, (int32_t[]){(1 << 30) + 1, 1 << 30}, 2 * sizeof(int32_t));
    solve(&x);
    assert_passes(&x);
    set_slot(&x, 0, 0, (neighbour){0, 0, 0x1p30F});
    assert_objects(&x, "the better row 1");
    close_case(&x);
}

static void infinite_pairs_are_candidates_and_nan_pairs_are_not(void **state) {
    (void)state;
    fixture x = on_a_line("knn", "", 2, (float[]){NAN, INFINITY});
    set_slot(&x, 0, 0, unfilled);
    assert_objects(&x, "slot 0: is unfilled, but row 1");
    set_slot(&x, 0, 1, (neighbour){0, 0, NAN});
    assert_objects(&x, "is no candidate");
    close_case(&x);
}

static void masked_rows_and_stale_slots_are_refused(void **state) {
    (void)state;
    fixture x = open_id("knn/len=9/nq=3/nt=30/images=1/mask=rows");
    assert_passes(&x);
    set_slot(&x, 1, 0, (neighbour){0, 7, 1});
    assert_objects(&x, "query 1, slot 0: row 7 of image 0 is masked");
    set_slot(&x, 1, 1, (neighbour){0, -1, INFINITY});
    assert_objects(&x, "an unfilled slot has image 0");
    close_case(&x);
}

static void radius_is_strict_and_counts_truly(void **state) {
    (void)state;
    fixture x = on_a_line("radius", "/capacity=4/limit=3", 4, (float[]){3, 2, 1, 4});
    set_slot(&x, 0, 2, (neighbour){0, 0, 3});
    *int_row(x.out.count, 0) = 3;
    assert_objects(&x, "is not below the limit");
    *int_row(x.out.count, 0) = 3;
    assert_objects(&x, "count is 3, but 2 of 4 slots are filled");
    *int_row(x.out.count, 0) = -1;
    assert_objects(&x, "count is -1");
    set_slot(&x, 0, 1, unfilled);
    *int_row(x.out.count, 0) = 1;
    assert_objects(&x, "is unfilled, but row 1");
    close_case(&x);
}

static void a_short_capacity_keeps_the_nearest_and_the_true_count(void **state) {
    (void)state;
    fixture x = on_a_line("radius", "/capacity=1/limit=3", 4, (float[]){3, 2, 1, 4});
    set_slot(&x, 0, 0, (neighbour){0, 1, 2});
    assert_objects(&x, "the better row 2");
    *int_row(x.out.count, 0) = 1;
    assert_objects(&x, "count is 1, expected 2 to 2");
    *int_row(x.out.count, 0) = 3;
    assert_objects(&x, "count is 3, expected 2 to 2");
    *int_row(x.out.count, 0) = 5;
    assert_objects(&x, "only 4 train rows");
    close_case(&x);

    x = on_a_line("radius", "/capacity=0/limit=3", 4, (float[]){3, 2, 1, 4});
    *int_row(x.out.count, 0) = 0;
    assert_objects(&x, "count is 0, expected 2 to 2");
    close_case(&x);
}

/* The problem is too large to search for every query. */
static void the_first_fault_is_reported_and_the_last_query_is_sampled(void **state) {
    (void)state;
    fixture x = open_id("match/type=u8/norm=hamming/len=512/nq=600/nt=500");
    set_slot(&x, 599, 0, unfilled);
    assert_objects(&x, "query 599, slot 0: is unfilled");
    for (int64_t query = 301; query < 600; query++)
        *float_row(x.out.distance, query) += 1;
    assert_objects(&x, "query 301, slot 0");
    close_case(&x);
}

/* Only the stored neighbours can object here: the answer is right for the changed data. */
static void real_sets_are_held_to_the_stored_neighbours(void **state) {
    (void)state;
    fixture x = open_id("match/type=u8/norm=hamming/len=32/nq=1500/nt=1999/fill=orb");
    assert_passes(&x);
    int_row(input(&x, "query"), 700)[0] ^= 1;
    solve(&x);
    assert_objects(&x, "stored result");
    close_case(&x);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_written_is_refused),
        cmocka_unit_test(wrong_distances_are_refused),
        cmocka_unit_test(the_bound_is_sharp),
        cmocka_unit_test(dropped_repeated_and_misplaced_rows_are_refused),
        cmocka_unit_test(ties_go_to_the_earlier_row),
        cmocka_unit_test(identical_rows_tie_by_image_though_inexact),
        cmocka_unit_test(rows_within_the_bound_may_swap_but_distances_may_not_fall),
        cmocka_unit_test(integers_are_ranked_beyond_f32),
        cmocka_unit_test(infinite_pairs_are_candidates_and_nan_pairs_are_not),
        cmocka_unit_test(masked_rows_and_stale_slots_are_refused),
        cmocka_unit_test(radius_is_strict_and_counts_truly),
        cmocka_unit_test(a_short_capacity_keeps_the_nearest_and_the_true_count),
        cmocka_unit_test(the_first_fault_is_reported_and_the_last_query_is_sampled),
        cmocka_unit_test(real_sets_are_held_to_the_stored_neighbours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
