/* The order in which a call's variant is sought. */
#include <math.h>
#include <string.h>

#include "core/dispatch/table_rules.h"
#include "gpu/dispatch/variants.h"

#define ROW(routine, table) &cvp_##table##_variants,
static const cvp_variants *const tables[] = {CVP_ROUTINES(ROW)};

/* A routine that does not exist has none. */
static const cvp_variants *variants_of(const char *routine) {
    static const cvp_variants none = {0};
    const int32_t index = cvp_routine_index(routine);
    return index >= 0 ? tables[index] : &none;
}

static const void *shape_at(const cvp_variants *variants, int32_t index) {
    return (const char *)variants->shapes + (size_t)index * variants->shape_size;
}

static const char *name_of(const void *shape) {
    return *(const char *const *)shape;
}

const char *cvp_variant_name(const cvp_variants *variants, int32_t index) {
    return index >= 0 && index < variants->count ? name_of(shape_at(variants, index)) : NULL;
}

const void *cvp_shape_named(const char *routine, const char *variant) {
    const cvp_variants *variants = variants_of(routine);
    for (int32_t i = 0; i < variants->count; i++)
        if (strcmp(name_of(shape_at(variants, i)), variant) == 0)
            return shape_at(variants, i);
    return NULL;
}

bool cvp_has_gpu_variants(const char *routine) {
    return variants_of(routine)->count > 1;
}

static bool is_auto(const char *variant) {
    return strcmp(variant, "auto") == 0;
}

bool cvp_is_gpu_variant(const void *unused, const char *routine, const char *variant) {
    (void)unused;
    if (!variant || is_auto(variant))
        return cvp_routine_index(routine) >= 0;
    return cvp_shape_named(routine, variant) != NULL;
}

bool cvp_count_operations(const cvp_features *features, const char *variant, cvp_card card, cvp_terms *terms) {
    const cvp_variants *variants = variants_of(features->routine);
    const void *shape = cvp_shape_named(features->routine, variant);
    return shape && variants->count_operations && variants->count_operations(shape, features, card, terms);
}

static const void *cheapest(const cvp_variants *variants, const cvp_features *features, const cvp_dispatch *dispatch) {
    cvp_costs costs = {0};
    if (dispatch->user)
        costs = dispatch->user->costs;
    if (dispatch->built_in)
        cvp_complete_costs(&costs, &dispatch->built_in->costs);
    const void *chosen = variants->shapes;
    double least = HUGE_VAL;
    for (int32_t i = 0; i < variants->count; i++) {
        cvp_terms terms;
        if (!variants->count_operations(shape_at(variants, i), features, dispatch->card, &terms))
            continue;
        const double ns = cvp_estimate_of(&terms, &costs).ns;
        if (ns < least) {
            chosen = shape_at(variants, i);
            least = ns;
        }
    }
    return chosen;
}

static const char *default_variant(const cvp_variants *variants, const cvp_features *features,
                                   const cvp_dispatch *dispatch) {
    if (variants->count == 0)
        return "";
    if (variants->count_operations)
        return name_of(cheapest(variants, features, dispatch));
    return name_of(variants->choose ? variants->choose(features, dispatch->card) : variants->shapes);
}

static bool can_run(const cvp_variants *variants, const char *variant, const cvp_features *features, cvp_card card) {
    if (!variants->can_run)
        return true;
    const void *shape = cvp_shape_named(features->routine, variant);
    return shape && variants->can_run(shape, features, card);
}

cvp_choice cvp_choose(const cvp_dispatch *dispatch, const cvp_features *features, const cvp_choice *refused) {
    if (dispatch->forced && *dispatch->forced)
        return (cvp_choice){dispatch->forced, CVP_FROM_CALLER, NULL};
    const cvp_variants *variants = variants_of(features->routine);
    const cvp_rule *rule = refused ? refused->rule : NULL;
    for (cvp_origin origin = refused ? refused->origin : CVP_FROM_USER; origin < CVP_FROM_DEFAULT; origin++) {
        const cvp_table *table = origin == CVP_FROM_USER ? dispatch->user : dispatch->built_in;
        rule = cvp_table_next(table, features, rule);
        for (; rule && !is_auto(rule->variant); rule = cvp_table_next(table, features, rule))
            if (can_run(variants, rule->variant, features, dispatch->card))
                return (cvp_choice){rule->variant, origin, rule};
        rule = NULL;
    }
    return (cvp_choice){default_variant(variants, features, dispatch), CVP_FROM_DEFAULT, NULL};
}
