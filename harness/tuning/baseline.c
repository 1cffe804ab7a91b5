#include "harness/tuning/baseline.h"

#include <string.h>

#include "core/dispatch/table_rules.h"
#include "harness/engine/calls/backend.h"

const char *baseline_variant(const baseline *b, const test_case *c) {
    if (!b->has_costs)
        return AUTO_VARIANT;
    const cvp_features features = case_features(c);
    const cvp_table fitted = {.costs = b->costs}, without_rules = {.costs = b->built_in->costs};
    const cvp_dispatch after = {
        .user = &fitted, .built_in = b->replaces_built_in ? &without_rules : b->built_in, .card = b->card};
    const char *variant = cvp_choose(&after, &features, NULL).variant;
    cvp_terms terms;
    return b->replaces_built_in || cvp_count_operations(&features, variant, b->card, &terms) ? variant : AUTO_VARIANT;
}

void baseline_apply(const baseline *b, tune_set *set) {
    for (tune_point *point = set->points; point < set->points + set->count; point++) {
        const char *variant = baseline_variant(b, &point->c);
        for (int32_t v = TUNE_DEFAULT + 1; v < set->variant_count; v++)
            if (strcmp(set->variants[v], variant) == 0 && !point->readings[v].unsupported)
                point->readings[TUNE_DEFAULT] = set->failed[v] ? (reading){0} : point->readings[v];
    }
    tune_set_weigh(set);
}
