/* The order in which a call's variant is sought. */
#include <string.h>

#include "core/dispatch/choice.h"
#include "core/dispatch/table_rules.h"
#include "core/routines.h"
#include "gpu/dispatch/features.h"
#include "gpu/dispatch/variants.h"

typedef const char *(*variant_list)(int32_t index);

#define ROW(routine, family) {cvp_##family##_variant, cvp_##family##_choose},
static const struct {
    variant_list variant;
    const char *(*choose)(const cvp_features *features, cvp_card card);
} families[] = {CVP_ROUTINES(ROW)};

/* A family is known by its list. NULL if there is no such routine. */
static variant_list family_of(const char *routine) {
    const int32_t index = cvp_routine_index(routine);
    return index >= 0 ? families[index].variant : NULL;
}

static bool is_auto(const char *variant) {
    return strcmp(variant, "auto") == 0;
}

bool cvp_is_gpu_variant(const void *unused, const char *routine, const char *variant) {
    (void)unused;
    const variant_list family = family_of(routine);
    if (!family || !variant || is_auto(variant))
        return family != NULL;
    int32_t index = 0;
    while (family(index) && strcmp(family(index), variant) != 0)
        index++;
    return family(index) != NULL;
}

static const char *default_variant(const cvp_features *features, cvp_card card) {
    const int32_t routine = cvp_routine_index(features->routine);
    return routine >= 0 ? families[routine].choose(features, card) : "";
}

/* Only the matchers have variants that cover less than their routines do. */
static bool can_run(variant_list family, const char *variant, const cvp_features *features, cvp_card card) {
    if (family != cvp_match_variant)
        return true;
    const cvp_match_shape *shape = cvp_match_shape_named(variant);
    return shape && cvp_match_shared_bytes(shape) <= card.shared_bytes_per_block &&
           (shape->family != CVP_FAMILY_TENSOR || !cvp_tensor_obstacle(cvp_match_problem_of(features), card));
}

cvp_choice cvp_choose(const cvp_dispatch *dispatch, const cvp_features *features, const cvp_choice *refused) {
    if (dispatch->forced && *dispatch->forced)
        return (cvp_choice){dispatch->forced, CVP_FROM_CALLER, NULL};
    const variant_list family = family_of(features->routine);
    const cvp_rule *rule = refused ? refused->rule : NULL;
    for (cvp_origin origin = refused ? refused->origin : CVP_FROM_USER; origin < CVP_FROM_DEFAULT; origin++) {
        const cvp_table *table = origin == CVP_FROM_USER ? dispatch->user : dispatch->built_in;
        rule = cvp_table_next(table, features, rule);
        for (; rule && !is_auto(rule->variant); rule = cvp_table_next(table, features, rule))
            if (can_run(family, rule->variant, features, dispatch->card))
                return (cvp_choice){rule->variant, origin, rule};
        rule = NULL;
    }
    return (cvp_choice){default_variant(features, dispatch->card), CVP_FROM_DEFAULT, NULL};
}
