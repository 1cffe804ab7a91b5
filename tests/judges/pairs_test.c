/* The judge of match_pairs accepts either answer within the arithmetic's bound, and only there. */
#include "tests/testing.h"

#include <math.h>

#include "harness/base/random.h"
#include "harness/engine/calls/stage.h"
#include "harness/engine/cases/suite.h"
#include "harness/routines/pairs/operands.h"

typedef struct solved {
    problem p;
    cvp_mat *got, *expected;
    pairs_outputs out; /* of `got` */
} solved;

static cvp_mat *run_reference(const problem *p) {
    cvp_mat *views = NULL;
    assert_ok(host_views_open(p, &views));
    void *args = problem_bind(p, views);
    assert_ok(cvp_ref_match_pairs(args));
    free(args);
    return views;
}

static void solve(solved *s) {
    assert_ok(problem_add_outputs(&s->p));
    s->got = run_reference(&s->p);
    s->expected = run_reference(&s->p);
    s->out = pairs_outputs_of(&s->p, s->got);
}

static void release(solved *s) {
    host_views_free(&s->p, s->got);
    host_views_free(&s->p, s->expected);
    problem_free(&s->p);
}

/* The verdict does not depend on whether the reference's answer is at hand. */
static bool is_accepted(const solved *s) {
    finding alone = {0}, guided = {0};
    s->p.c.suite->judge(&s->p, s->got, NULL, &alone);
    s->p.c.suite->judge(&s->p, s->got, s->expected, &guided);
    assert_int_equal(alone.wrong, guided.wrong);
    return !alone.wrong;
}

static void add_column(problem *p, const float *values, int64_t rows) {
    cvp_mat added;
    assert_ok(problem_add(p, "descriptors", ROLE_INPUT, shape_of(rows, 1, 1, CVP_F32), &added));
    memcpy(added.data, values, (size_t)rows * sizeof *values);
}

enum { NOTHING = -1 };

/* Queries and train rows of one f32 each. The answer is one match of query 0, or NOTHING. */
static bool accepts(const char *id, profile rules, const float queries[2], const float train[2], int32_t answer) {
    solved s = {.p.profile = rules};
    assert_ok(case_parse(id, &s.p.c));
    add_column(&s.p, queries, 2);
    add_column(&s.p, train, 2);
    solve(&s);
    cvp_pair_match *matches = s.out.matches.data;
    float *distances = s.out.distance.data;
    matches[0] = matches[1] = (cvp_pair_match){-1, -1, -1};
    distances[0] = distances[1] = INFINITY;
    *(int32_t *)s.out.counts.data = answer != NOTHING;
    if (answer != NOTHING) {
        matches[0] = (cvp_pair_match){0, 0, answer};
        distances[0] = fabsf(queries[0] - train[answer]);
    }
    const bool accepted = is_accepted(&s);
    release(&s);
    return accepted;
}

#define TWO(a, b) ((const float[]){a, b})
#define HALF "match_pairs/ratio=0.5/mutual=none"
#define CROSS "match_pairs/ratio=1/max_distance=1"

TEST(a_ratio_within_the_bound_goes_either_way) {
    const float *origin = TWO(0, NAN);
    assert_true(accepts(HALF, PROFILE_STRICT, origin, TWO(0.3F, 0.6F), 0));
    assert_true(accepts(HALF, PROFILE_STRICT, origin, TWO(0.3F, 0.6F), NOTHING));
    assert_false(accepts(HALF, PROFILE_STRICT, origin, TWO(0.3F, 0.599999F), 0));
    assert_false(accepts(HALF, PROFILE_STRICT, origin, TWO(0.3F, 0.600001F), NOTHING));
}

TEST(an_exact_ratio_is_free_only_if_portable) {
    const float *origin = TWO(0, NAN);
    assert_false(accepts(HALF, PROFILE_STRICT, origin, TWO(3, 6), 0));
    assert_true(accepts(HALF, PROFILE_STRICT, origin, TWO(3, 6), NOTHING));
    assert_true(accepts(HALF, PROFILE_PORTABLE, origin, TWO(3, 6), 0));
    assert_false(accepts(HALF, PROFILE_PORTABLE, origin, TWO(3, 5.99F), 0));
    assert_false(accepts(HALF, PROFILE_PORTABLE, origin, TWO(3, 6.01F), NOTHING));
}

TEST(an_order_within_the_bound_goes_either_way) {
    const float *origin = TWO(0, NAN);
    assert_true(accepts(CROSS, PROFILE_STRICT, origin, TWO(0.3F, -0.3F), 0));
    assert_true(accepts(CROSS, PROFILE_STRICT, origin, TWO(0.3F, -0.3F), 1));
    assert_false(accepts(CROSS, PROFILE_STRICT, origin, TWO(0.3F, -0.3F), NOTHING));
    assert_false(accepts(CROSS, PROFILE_STRICT, origin, TWO(0.3F, -0.300001F), 1));
    assert_false(accepts(CROSS, PROFILE_STRICT, origin, TWO(0.3F, 0.3F), 1));
    assert_true(accepts(CROSS, PROFILE_PORTABLE, origin, TWO(0.3F, 0.3F), 1));
}

TEST(the_way_back_must_lead_to_the_query) {
    const float *train = TWO(0, 9);
    assert_true(accepts(CROSS, PROFILE_STRICT, TWO(0.3F, -0.300001F), train, 0));
    assert_false(accepts(CROSS, PROFILE_STRICT, TWO(0.3F, -0.299999F), train, 0));
}

static void remove_match(const pairs_outputs *out, int64_t row) {
    cvp_pair_match *matches = out->matches.data;
    float *distances = out->distance.data;
    const int64_t last = out->matches.rows - 1;
    ((int32_t *)out->counts.data)[matches[row].pair]--;
    memmove(matches + row, matches + row + 1, (size_t)(last - row) * sizeof *matches);
    memmove(distances + row, distances + row + 1, (size_t)(last - row) * sizeof *distances);
    matches[last] = (cvp_pair_match){-1, -1, -1};
    distances[last] = INFINITY;
}

/* On integers there is one right answer. */
TEST(any_change_to_an_exact_answer_is_refused) {
    enum { OMIT, OTHER_ROW, OTHER_DISTANCE, HIDDEN_MORE, HIDDEN_FEWER, CHANGES, ROUNDS = 20 * CHANGES };
    for (uint32_t seed = 0; seed < ROUNDS; seed++) {
        const uint32_t change = seed % CHANGES;
        solved s = {0};
        assert_ok(case_parse("match_pairs/type=u8/len=16/n=40/m=31/images=3", &s.p.c));
        s.p.c.seed = seed;
        case_set(&s.p.c, "norm", (double)random_below(seed, 0, 3));
        case_set(&s.p.c, "mutual", (double)random_below(seed, 1, 3));
        if (change >= HIDDEN_MORE)
            case_set(&s.p.c, "capacity", 2);
        assert_ok(s.p.c.suite->generate(&s.p));
        solve(&s);
        assert_true(is_accepted(&s));

        int32_t *counts = s.out.counts.data;
        const int64_t row = random_below(seed, 2, counts[0] + counts[1] + counts[2]);
        if (change == OMIT)
            remove_match(&s.out, row);
        else if (change == OTHER_ROW)
            ((cvp_pair_match *)s.out.matches.data)[row].train ^= 1;
        else if (change == OTHER_DISTANCE)
            ((float *)s.out.distance.data)[row] = nextafterf(((float *)s.out.distance.data)[row], INFINITY);
        else
            counts[random_below(seed, 3, 3)] += change == HIDDEN_MORE ? 1 : -1;
        assert_false(is_accepted(&s));
        release(&s);
    }
}

TEST(a_sample_of_a_large_call_reaches_its_last_pair) {
    solved s = {0};
    assert_ok(case_parse("match_pairs/type=u8/len=128/n=500/images=3", &s.p.c));
    assert_ok(s.p.c.suite->generate(&s.p));
    solve(&s);
    assert_true(is_accepted(&s));
    const int32_t *counts = s.out.counts.data;
    while (counts[2] > 0)
        remove_match(&s.out, counts[0] + counts[1]);
    assert_false(is_accepted(&s));
    release(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_ratio_within_the_bound_goes_either_way),
                                       cmocka_unit_test(an_exact_ratio_is_free_only_if_portable),
                                       cmocka_unit_test(an_order_within_the_bound_goes_either_way),
                                       cmocka_unit_test(the_way_back_must_lead_to_the_query),
                                       cmocka_unit_test(any_change_to_an_exact_answer_is_refused),
                                       cmocka_unit_test(a_sample_of_a_large_call_reaches_its_last_pair)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
