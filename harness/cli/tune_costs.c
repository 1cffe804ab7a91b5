#include "harness/cli/tune_costs.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "harness/engine/cases/select.h"
#include "harness/formats/csv.h"
#include "harness/tuning/cost_fit.h"
#include "harness/tuning/table_file.h"

static cvp_status read_fact(const run_file *facts, const char *key, int32_t *number) {
    const char *text = run_file_value_of(facts, "sweep", key);
    double value = 0;
    if (*text)
        CVP_TRY(cvp_csv_count(key, text, &value));
    *number = (int32_t)fmin(value, UINT16_MAX);
    return cvp_ok();
}

cvp_status swept_card(const options *o, const run_file *facts, cvp_card *card) {
    const int32_t asked = (int32_t)option_number(o, OPTION_ARCH, 0);
    CVP_TRY(read_fact(facts, ARCHITECTURE_KEY, &card->architecture));
    CVP_TRY(read_fact(facts, MULTIPROCESSORS_KEY, &card->multiprocessors));
    if (card->architecture == 0 || card->multiprocessors == 0) {
        *card = (cvp_card){0};
        return o->given[OPTION_ARCH] ? cvp_card_of_architecture(asked, card) : cvp_ok();
    }
    if (o->given[OPTION_ARCH] && asked != card->architecture)
        return cvp_fail(CVP_BAD_ARGUMENT, "the sweep is of sm_%d, not sm_%d", card->architecture, asked);
    /* What the card or the build cannot run shows in the sweep's rows. */
    card->compiled_architecture = card->architecture;
    card->has_warpgroups = true;
    card->shared_bytes_per_block = INT32_MAX;
    return cvp_ok();
}

/* Costs apply to every shape, so those of a narrow sweep would do harm outside it. */
static bool is_broad(const cost_data *data, cvp_card card) {
    case_list usual = {0};
    int64_t wanted = 0, found = 0;
    const cvp_status listed = select_cases(&(selection){.kind = GRID_SWEEP}, &usual);
    for (const test_case *c = usual.cases; listed.code == CVP_OK && c < usual.cases + usual.count; c++) {
        const cvp_features features = case_features(c);
        const char *variant = cvp_choose(&(cvp_dispatch){.card = card}, &features, NULL).variant;
        if (!cvp_count_operations(&features, variant, card, &(cvp_terms){0}))
            continue;
        wanted++;
        test_case swept = *c;
        bool is_found = false;
        for (int64_t i = 0; i < data->count && !is_found; i++) {
            swept.seed = data->cases[i].point->c.seed;
            is_found = case_equals(&data->cases[i].point->c, &swept);
        }
        found += is_found;
    }
    free(usual.cases);
    return found > 0 && 2 * found >= wanted;
}

/* As the table will hold them. */
static cvp_costs rounded(cvp_costs costs) {
    for (cvp_operation operation = 0; operation < CVP_OPERATION_COUNT; operation++) {
        for (cvp_limit limit = 0; limit < CVP_LIMIT_COUNT; limit++) {
            double *ns = &costs.ns[operation][limit];
            const double scale = *ns > 0 ? pow(10, MEASURED_DIGITS - 1 - floor(log10(*ns))) : 1;
            *ns = round(*ns * scale) / scale;
        }
    }
    return costs;
}

static void fit(const cost_data *data, baseline *b) {
    b->costs = rounded(fit_costs(data));
    double *regrets = held_out_regrets(data);
    regret_summary swept = {0}, fitted = {0}, held_out = {0};
    for (int64_t i = 0; i < data->count; i++) {
        regret_add(&swept, policy_regret((policy){TUNE_DEFAULT, TUNE_DEFAULT}, data->cases[i].point));
        regret_add(&fitted, regret_at_costs(data, i, &b->costs));
        regret_add(&held_out, regrets[i]);
    }
    free(regrets);
    printf("\nThe costs behind the matchers' default: %" PRId64 " cases\n", data->count);
    put_regret_heading(stdout);
    put_regret(stdout, "auto, as swept", swept);
    put_regret(stdout, "fitted, on swept cases", fitted);
    put_regret(stdout, "fitted, on held-out cases", held_out);
    b->has_costs = b->replaces_built_in || !is_worse(&held_out, &swept);
    if (!b->has_costs)
        puts("  the built-in costs do better, and stay");
}

/* NULL if nothing stands in the way. */
static const char *obstacle(const cost_data *data, cvp_card card) {
    if (card.architecture == 0)
        return "the sweep does not name its card; give --arch";
    return is_broad(data, card) ? NULL : "the sweep has under half of the matchers' default cases";
}

cvp_status tune_costs(const options *o, tune_sets *sets, baseline *b) {
    b->replaces_built_in = o->given[OPTION_BUILT_IN] != NULL;
    CVP_TRY(cvp_built_in_table(b->card.architecture, &b->built_in));
    cost_data data = b->card.architecture > 0 ? cost_data_of(sets, b->card) : (cost_data){0};
    const char *cause = obstacle(&data, b->card);
    if (!cause)
        fit(&data, b);
    cost_data_free(&data);
    if (cause && b->replaces_built_in)
        return cvp_fail(CVP_BAD_ARGUMENT, "--built-in needs the matchers' costs, but %s", cause);
    if (cause)
        printf("The matchers' costs are not fitted: %s\n", cause);
    for (tune_set *set = sets->items; set < sets->items + sets->count; set++)
        baseline_apply(b, set);
    return cvp_ok();
}
