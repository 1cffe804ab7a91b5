/* The fit of the matchers' costs, on an imagined card whose true costs are known. */
#include <math.h>

#include "core/dispatch/table_rules.h"
#include "gpu/dispatch/variants.h"
#include "harness/base/random.h"
#include "harness/tuning/baseline.h"
#include "harness/tuning/cost_fit.h"
#include "harness/tuning/unseen.h"
#include "tests/testing.h"

enum { SWEPT = 400, UNSEEN = 200 };
static const cvp_card card = {40, 99 << 10, 86, 86, false};

/* Each cost is from a thirtieth to thirty times the H100's. */
static cvp_costs imagined(cvp_costs costs) {
    for (cvp_operation operation = 0; operation < CVP_OPERATION_COUNT; operation++)
        for (cvp_limit limit = 0; limit < CVP_LIMIT_COUNT; limit++)
            costs.ns[operation][limit] *= pow(30, 2 * random_unit(limit, operation) - 1);
    return costs;
}

/* Infinite for a variant that the default does not consider. */
static double time_of(const test_case *c, const char *variant, const cvp_costs *truth) {
    const cvp_features features = case_features(c);
    cvp_terms terms;
    return cvp_count_operations(&features, variant, card, &terms) ? cvp_estimate_of(&terms, truth).ns : HUGE_VAL;
}

static void sweep_case(tune_sets *sets, const test_case *c, const cvp_costs *truth) {
    for (int32_t v = 0; cvp_match_variant(v); v++) {
        const double noise = 0.98 + 0.04 * random_unit(case_data_key(c), (uint64_t)v);
        const double ns = time_of(c, cvp_match_variant(v), truth) * noise;
        if (isfinite(ns))
            assert_ok(tune_sets_add(sets, c, cvp_match_variant(v), VERDICT_PASS, (median){ns, ns, ns}));
    }
}

static double mean_ratio(const baseline *b, const test_case *cases, const cvp_costs *truth) {
    regret_summary summary = {0};
    for (const test_case *c = cases; c < cases + UNSEEN; c++) {
        double best = HUGE_VAL;
        for (int32_t v = 0; cvp_match_variant(v); v++)
            best = fmin(best, time_of(c, cvp_match_variant(v), truth));
        regret_add(&summary, log(time_of(c, baseline_variant(b, c), truth) / best));
    }
    return regret_mean_ratio(&summary);
}

TEST(fitted_costs_choose_well_on_another_card) {
    baseline b = {.card = card, .has_costs = true};
    assert_ok(cvp_built_in_table(card.architecture, &b.built_in));
    const cvp_costs truth = imagined(b.built_in->costs);
    case_list shapes;
    assert_ok(draw_unseen((unseen_request){.count = SWEPT + UNSEEN, .words = &(const char *){"knn"}, .word_count = 1},
                          &shapes));
    tune_sets sets = {0};
    for (int64_t i = 0; i < SWEPT; i++)
        sweep_case(&sets, &shapes.cases[i], &truth);
    tune_set_prepare(sets.items, true);
    assert_true(mean_ratio(&b, shapes.cases + SWEPT, &truth) > 1.1);

    cost_data data = cost_data_of(&sets, card);
    b.costs = fit_costs(&data);
    assert_true(mean_ratio(&b, shapes.cases + SWEPT, &truth) < 1.015);
    assert_false(cvp_knows_cost(&b.costs, CVP_OP_tiled_distance)); /* knn never has it */

    baseline_apply(&b, sets.items);
    for (int64_t i = 0; i < data.count; i++)
        assert_float_equal(policy_regret((policy){0}, data.cases[i].point), regret_at_costs(&data, i, &b.costs), 1e-6);
    cost_data_free(&data);
    tune_sets_free(&sets);
    free(shapes.cases);
    cvp_table_free(b.built_in);
}

TEST(only_a_new_built_in_table_forgets_the_old_rules) {
    baseline b = {.has_costs = true};
    assert_ok(cvp_card_of_architecture(90, &b.card));
    assert_ok(cvp_table_parse("routine,variant\nsum,reduce-128x8\n", 33, "t", cvp_is_gpu_variant, NULL, &b.built_in));
    test_case ruled, other;
    assert_ok(case_parse("sum/rows=8/cols=8", &ruled));
    assert_ok(case_parse("flip/rows=8/cols=8", &other));
    assert_string_equal(baseline_variant(&b, &ruled), "auto");
    assert_string_equal(baseline_variant(&b, &other), "auto");
    b.replaces_built_in = true;
    assert_string_equal(baseline_variant(&b, &ruled), "reduce-256x4");
    assert_string_equal(baseline_variant(&b, &other), "flip-2x128");
    cvp_table_free(b.built_in);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(fitted_costs_choose_well_on_another_card),
                                       cmocka_unit_test(only_a_new_built_in_table_forgets_the_old_rules)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
