/* The tuner on simulated sweeps, whose true costs are known. */
#include <math.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/cases/vary.h"
#include "harness/tuning/table_file.h"
#include "harness/tuning/tune_confirm.h"
#include "harness/tuning/unseen.h"
#include "tests/testing.h"

enum { AUTO, A, B, C, VARIANTS };
static const char *const names[VARIANTS] = {"auto", "a", "b", "c"};
static const double UNSUPPORTED = 0, FAILS = -1;

typedef double (*cost_model)(const test_case *c, int32_t variant);

typedef struct simulation {
    tune_sets sets;
    tuning tuned;
    cvp_table *table;
    int64_t rules;
} simulation;

static test_case of_length(int64_t length) {
    test_case c;
    assert_ok(case_parse("knn", &c));
    case_set(&c, "len", (double)length);
    return c;
}

/* Times are off by up to `noise` either way, and their intervals say so. */
static void sweep_case(simulation *s, const test_case *c, cost_model cost, double noise) {
    for (int32_t v = 0; v < VARIANTS; v++) {
        const double truth = cost(c, v);
        const double ns = truth * (1 + noise * (2 * random_unit(case_data_key(c), (uint64_t)v) - 1));
        const verdict judged = truth == FAILS         ? VERDICT_FAIL
                               : truth == UNSUPPORTED ? VERDICT_UNSUPPORTED
                                                      : VERDICT_PASS;
        assert_ok(tune_sets_add(&s->sets, c, names[v], judged, (median){ns, ns * (1 - noise), ns * (1 + noise)}));
    }
}

static bool is_known(const void *context, const char *routine, const char *variant) {
    (void)context, (void)routine;
    return !variant || strlen(variant) == 1;
}

static void read_back(simulation *s) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = text_stream(&text, &size);
    s->rules = put_table(stream, &s->tuned, 1, NULL);
    fclose(stream);
    cvp_table_free(s->table);
    assert_ok(cvp_table_parse(text, size, "table", is_known, NULL, &s->table));
    free(text);
}

static void fit(simulation *s) {
    tune_set_prepare(s->sets.items, true);
    s->tuned = tune(s->sets.items);
    read_back(s);
}

static simulation along_length(cost_model cost, double noise) {
    simulation s = {0};
    for (int64_t length = 10; length <= 500; length += 10) {
        const test_case c = of_length(length);
        sweep_case(&s, &c, cost, noise);
    }
    fit(&s);
    return s;
}

static void finish(simulation *s) {
    cvp_table_free(s->table);
    free(s->tuned.regions);
    tune_sets_free(&s->sets);
}

static int32_t dispatched(const simulation *s, cost_model cost, test_case c) {
    const cvp_features features = case_features(&c);
    for (const cvp_rule *rule = NULL; (rule = cvp_table_next(s->table, &features, rule));)
        if (cost(&c, A + *rule->variant - 'a') != UNSUPPORTED)
            return A + *rule->variant - 'a';
    return AUTO;
}

static double all_equal(const test_case *c, int32_t variant) {
    (void)variant;
    return 1000 + case_real(c, "len");
}

static double slow_default(const test_case *c, int32_t variant) {
    return all_equal(c, variant) * (variant == AUTO ? 2 : 1);
}

TEST(noise_makes_no_threshold) {
    for (int32_t percent = 1; percent <= 16; percent *= 4) {
        simulation s = along_length(all_equal, percent / 100.0);
        assert_int_equal(s.rules, 0);
        finish(&s);
        s = along_length(slow_default, percent / 100.0);
        assert_int_equal(s.rules, 1);
        finish(&s);
    }
}

static double crossing(const test_case *c, int32_t variant) {
    return variant == A ? (case_real(c, "len") <= 128 ? 100 : 200) : variant == B ? 150 : 400;
}

TEST(a_crossover_lands_on_its_power_of_two_and_rules_end_with_the_sweep) {
    simulation s = along_length(crossing, 0.01);
    assert_int_equal(s.rules, 2);
    assert_int_equal(dispatched(&s, crossing, of_length(128)), A);
    assert_int_equal(dispatched(&s, crossing, of_length(129)), B);
    assert_int_equal(dispatched(&s, crossing, of_length(9)), AUTO);
    assert_int_equal(dispatched(&s, crossing, of_length(500)), B);
    assert_int_equal(dispatched(&s, crossing, of_length(501)), AUTO);
    test_case other;
    assert_ok(case_parse("knn/type=u8", &other));
    assert_int_equal(dispatched(&s, crossing, other), AUTO);
    finish(&s);
}

static double island(const test_case *c, int32_t variant) {
    const double length = case_real(c, "len");
    return variant == B && length > 192 && length <= 256 ? 70 : variant <= A ? 100 : 300;
}

TEST(a_winner_in_the_middle_gets_the_only_rule) {
    simulation s = along_length(island, 0.01);
    assert_int_equal(s.rules, 1);
    for (int64_t length = 10; length <= 500; length++)
        assert_int_equal(dispatched(&s, island, of_length(length)), length > 192 && length <= 256 ? B : AUTO);
    finish(&s);
}

static double failing_once(const test_case *c, int32_t variant) {
    return variant == C ? (case_real(c, "len") == 500 ? FAILS : 10) : crossing(c, variant);
}

TEST(a_variant_that_failed_once_wins_nowhere) {
    simulation s = along_length(failing_once, 0.01);
    assert_int_equal(dispatched(&s, failing_once, of_length(50)), A);
    assert_int_equal(dispatched(&s, failing_once, of_length(300)), B);
    finish(&s);
}

static double patchy(const test_case *c, int32_t variant) {
    return variant == A ? (case_integer(c, "len") % 20 == 0 ? 100 : UNSUPPORTED) : variant == B ? 150 : 400;
}

TEST(what_a_winner_does_not_support_falls_through) {
    simulation s = along_length(patchy, 0.01);
    assert_int_equal(s.rules, 2);
    assert_int_equal(dispatched(&s, patchy, of_length(40)), A);
    assert_int_equal(dispatched(&s, patchy, of_length(41)), B);
    finish(&s);
}

/* Quick to start, or fast at length, or fastest of all on one norm. */
static double card(const test_case *c, int32_t variant) {
    const double queries = case_real(c, "nq"), row_work = case_real(c, "nt") * case_real(c, "len");
    if (variant <= A)
        return 5000 + fmax(queries, 64) * row_work / 500;
    if (variant == C)
        return strcmp(case_choice(c, "norm"), "l2") == 0 ? 20000 + fmax(queries, 256) * row_work / 20000 : UNSUPPORTED;
    return 8000 + fmax(queries, 16) * row_work / 3000 + 50 * case_real(c, "k");
}

TEST(the_table_holds_on_unseen_shapes) {
    enum { SWEPT = 1000, UNSEEN = 200 };
    case_list shapes;
    assert_ok(draw_unseen((unseen_request){.seed = 1,
                                           .count = SWEPT + UNSEEN,
                                           .words = &(const char *){"knn"},
                                           .word_count = 1,
                                           .ranges = "len=1..1024,k=1..32"},
                          &shapes));
    simulation s = {0};
    for (int64_t i = 0; i < SWEPT; i++)
        sweep_case(&s, &shapes.cases[i], card, 0.015);
    fit(&s);
    regret_summary tuned = {0}, untuned = {0};
    for (const test_case *c = shapes.cases + SWEPT; c < shapes.cases + shapes.count; c++) {
        const double best = fmin(fmin(card(c, A), card(c, B)), card(c, C) > 0 ? card(c, C) : HUGE_VAL);
        regret_add(&tuned, log(card(c, dispatched(&s, card, *c)) / best));
        regret_add(&untuned, log(card(c, AUTO) / best));
    }
    assert_true(regret_mean_ratio(&untuned) > 1.3);
    assert_true(regret_mean_ratio(&tuned) < 1.02);
    assert_true(regret_mean_ratio(&s.tuned.held_out) < 1.02);
    assert_in_range(tuned.large, 0, UNSEEN / 20);
    assert_true(untuned.large > 5 * tuned.large);
    assert_in_range(s.rules, 2, 10 * choice_count(case_param(shapes.cases, "type"))); /* a cell holds one type */
    finish(&s);
    free(shapes.cases);
}

static cvp_status measure_model(void *context, const tune_set *set, const test_case *c, const bool *wanted,
                                reading *readings, bool *failed) {
    for (int32_t v = 0; v < set->variant_count; v++) {
        const double ns = wanted[v] ? (*(const cost_model *)context)(c, v) : 0;
        readings[v].ns.value = fmax(ns, 0);
        failed[v] |= ns == FAILS;
    }
    return cvp_ok();
}

static double a_was_lucky(const test_case *c, int32_t variant) {
    return variant == A ? 300 : crossing(c, variant);
}

static double a_fails_now(const test_case *c, int32_t variant) {
    return variant == A ? FAILS : crossing(c, variant);
}

TEST(a_fresh_measurement_keeps_replaces_or_drops_rules) {
    static const struct {
        cost_model fresh;
        int32_t rules, short_choice;
    } trials[] = {{crossing, 2, A}, {a_was_lucky, 1, B}, {a_fails_now, 1, B}, {all_equal, 0, AUTO}};
    for (int32_t i = 0; i < CVP_COUNT(trials); i++) {
        simulation s = along_length(crossing, 0.01);
        cost_model fresh = trials[i].fresh;
        confirmation result;
        assert_ok(tuning_confirm(&s.tuned, &(referee){measure_model, (void *)&fresh}, &result));
        read_back(&s);
        assert_int_equal(s.rules, trials[i].rules);
        assert_int_equal(dispatched(&s, crossing, of_length(50)), trials[i].short_choice);
        finish(&s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_makes_no_threshold),
        cmocka_unit_test(a_crossover_lands_on_its_power_of_two_and_rules_end_with_the_sweep),
        cmocka_unit_test(a_winner_in_the_middle_gets_the_only_rule),
        cmocka_unit_test(a_variant_that_failed_once_wins_nowhere),
        cmocka_unit_test(what_a_winner_does_not_support_falls_through),
        cmocka_unit_test(the_table_holds_on_unseen_shapes),
        cmocka_unit_test(a_fresh_measurement_keeps_replaces_or_drops_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
