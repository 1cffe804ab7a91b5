#include "harness/engine/cases/shard.h"

#include "harness/base/memory.h"
#include "tests/testing.h"

static case_list whole_grid(grid_kind kind) {
    case_list all;
    assert_ok(select_cases(&(selection){.written_only = true, .kind = kind}, &all));
    return all;
}

static void assert_balanced(const case_list *all, int32_t count) {
    int32_t *shards = shard_assign(all, count);
    int64_t cost[16] = {0}, cases[16] = {0}, total = 0, dearest = 0;
    for (int64_t i = 0; i < all->count; i++) {
        const int64_t own = case_cost(&all->cases[i]);
        assert_in_range(shards[i], 0, count - 1);
        cost[shards[i]] += own;
        cases[shards[i]]++;
        total += own;
        dearest = cvp_max(dearest, own);
    }
    const int64_t even = all->count / count;
    for (int32_t s = 0; s < count; s++) {
        assert_in_range(cases[s], even - even / 32, even + 1 + even / 32);
        assert_true(cost[s] <= total / count * 21 / 20 + dearest);
    }
    free(shards);
}

TEST(shards_are_even_in_cost_and_count) {
    const grid_kind kinds[] = {GRID_QUICK, GRID_BENCH, GRID_SWEEP};
    for (int32_t i = 0; i < CVP_COUNT(kinds); i++) {
        const case_list all = whole_grid(kinds[i]);
        for (int32_t count = 2; count <= 16; count += 7)
            assert_balanced(&all, count);
        free(all.cases);
    }
}

TEST(dear_cases_are_spread_out) {
    const char *const filters[] = {"knn/len=128/nq=8192,1,2,3/nt=8192..8199"};
    case_list all;
    assert_ok(select_cases(&(selection){.written_only = true, .filters = filters, .filter_count = 1}, &all));
    int32_t *shards = shard_assign(&all, 4), dear[4] = {0};
    for (int64_t i = 0; i < all.count; i++)
        dear[shards[i]] += case_integer(&all.cases[i], "nq") == 8192;
    for (int32_t s = 0; s < 4; s++)
        assert_int_equal(dear[s], 2);
    free(shards);
    free(all.cases);
}

TEST(order_does_not_matter_and_most_cases_stay_when_others_come) {
    const case_list all = whole_grid(GRID_QUICK);
    case_list other = {allocate(all.count, sizeof(test_case)), all.count};
    for (int64_t i = 0; i < all.count; i++)
        other.cases[i] = all.cases[all.count - 1 - i];
    int32_t *forwards = shard_assign(&all, 4), *backwards = shard_assign(&other, 4);
    for (int64_t i = 0; i < all.count; i++)
        assert_int_equal(forwards[i], backwards[all.count - 1 - i]);
    assert_true(selection_digest(&all) == selection_digest(&other));

    other.count -= 25;
    assert_true(selection_digest(&all) != selection_digest(&other));
    int32_t *fewer = shard_assign(&other, 4);
    int64_t stayed = 0;
    for (int64_t i = 0; i < other.count; i++)
        stayed += fewer[i] == backwards[i];
    assert_true(stayed > other.count * 9 / 10);
    free(fewer);
    free(backwards);
    free(forwards);
    free(other.cases);
    free(all.cases);
}

TEST(only_the_shards_beyond_the_cases_are_empty) {
    const char *const filters[] = {"knn/len=1..3"};
    for (int32_t index = 0; index < 5; index++) {
        case_list list;
        assert_ok(select_cases(&(selection){.written_only = true, .filters = filters, .filter_count = 1}, &list));
        shard_keep(&list, (shard){index, INT32_MAX});
        assert_int_equal(list.count, index < 3);
        free(list.cases);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(shards_are_even_in_cost_and_count),
                                       cmocka_unit_test(dear_cases_are_spread_out),
                                       cmocka_unit_test(order_does_not_matter_and_most_cases_stay_when_others_come),
                                       cmocka_unit_test(only_the_shards_beyond_the_cases_are_empty)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
