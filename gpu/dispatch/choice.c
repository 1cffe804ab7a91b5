/* The order in which a call's variant is sought, and each family's default. */
#include <string.h>

#include "core/dispatch_choice.h"
#include "core/routines.h"
#include "core/types.h"
#include "gpu/dispatch/elementwise_variants.h"
#include "gpu/dispatch/features.h"
#include "gpu/dispatch/integral_variants.h"
#include "gpu/dispatch/reduce_variants.h"

const char *cvp_transfer_variant(int32_t index) {
    (void)index;
    return NULL;
}

typedef const char *(*variant_list)(int32_t index);

#define ROW(routine, family) {#routine, cvp_##family##_variant},
static const struct {
    const char *routine;
    variant_list variant;
} families[] = {CVP_ROUTINES(ROW)};

/* A family is known by its list. NULL if there is no such routine. */
static variant_list family_of(const char *routine) {
    for (int32_t i = 0; i < CVP_COUNT(families); i++)
        if (strcmp(families[i].routine, routine) == 0)
            return families[i].variant;
    return NULL;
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

/* Of the widest operand. */
static int64_t vectors_of(const cvp_features *features) {
    const bool halves = strcmp(features->routine, "convert_fp16") == 0;
    const cvp_type type = cvp_feature_type(features, "type"), to = halves ? CVP_F32 : cvp_feature_type(features, "to");
    const int64_t widest = cvp_max(cvp_type_size(type), cvp_type_size(to == CVP_TYPE_UNSET ? type : to));
    return cvp_feature_count(features, "values") * widest / CVP_VECTOR_BYTES;
}

static const char *default_variant(variant_list family, const cvp_features *features, cvp_card card) {
    if (family == cvp_match_variant)
        return cvp_match_default(cvp_match_problem_of(features), card)->name;
    if (family == cvp_elementwise_variant)
        return cvp_map_default(vectors_of(features), card.multiprocessors)->name;
    if (family == cvp_reduce_variant)
        return cvp_reduce_default(vectors_of(features), card.multiprocessors)->name;
    if (family == cvp_integral_variant)
        return cvp_integral_shape_for("", cvp_feature_count(features, "values"))->name;
    return family && family(0) ? family(0) : "";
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
    return (cvp_choice){default_variant(family, features, dispatch->card), CVP_FROM_DEFAULT, NULL};
}
