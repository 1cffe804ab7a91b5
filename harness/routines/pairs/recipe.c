#include "harness/routines/pairs/recipe.h"

#include "core/base/types.h"
#include "cvparity/pairs.h"
#include "harness/base/random.h"
#include "harness/engine/cases/param.h"
#include "harness/routines/common/suites.h"

/* All but the first are the matchers'. */
const char *const pairs_fill_names[] = {"views",    "uniform", "small",    "ties", "extremes", "nonfinite",
                                        "offset",   "tiny",    "close",    "near", "overflow", "planted",
                                        "equal",    "real",    "opposite", "unit", "sparse",   "twins",
                                        "clusters", "holes",   "reversed", NULL};
const char *const pairs_size_names[] = {"equal", "uneven", NULL};
const char *const pair_list_names[] = {"all", "chain", "random", "random_s64", NULL};

static match_fill matchers_fill(const char *name) {
    int32_t fill = FILL_UNIFORM;
    (void)choice_parse("fill", match_fill_names, name, &fill);
    return (match_fill)fill;
}

pairs_recipe pairs_recipe_of(const test_case *c) {
    const bool is_views = case_integer(c, "fill") == 0;
    const int64_t even_rows = case_integer(c, "n"), odd_rows = case_integer(c, "m");
    return (pairs_recipe){.rows = {.type = cvp_type_named(case_choice(c, "type")),
                                   .norm = match_norm_of(c),
                                   .length = case_integer(c, "len"),
                                   .queries = even_rows,
                                   .train_rows = odd_rows > 0 ? odd_rows : even_rows,
                                   .fill = is_views ? FILL_UNIFORM : matchers_fill(case_choice(c, "fill"))},
                          .is_views = is_views,
                          .is_uneven = case_integer(c, "sizes"),
                          .images = case_integer(c, "images"),
                          .list = (pair_list)case_integer(c, "list")};
}

int64_t pairs_image_rows(const pairs_recipe *recipe, int64_t image) {
    enum { EMPTY, LONE, KINDS = 6 };
    const int64_t most = image % 2 ? recipe->rows.train_rows : recipe->rows.queries;
    if (!recipe->is_uneven || image == 0 || most == 0)
        return most;
    const uint64_t key = random_bits(random_key(recipe->rows.key, "sizes"), (uint64_t)image);
    const int64_t kind = random_below(key, 0, KINDS);
    if (kind == EMPTY)
        return 0;
    return kind == LONE ? 1 : 1 + random_below(key, 1, most);
}

int64_t pairs_listed(const pairs_recipe *recipe) {
    switch (recipe->list) {
    case LIST_ALL:
        return recipe->images * (recipe->images - 1) / 2;
    case LIST_CHAIN:
        return recipe->images - 1;
    default:
        return 2 * recipe->images;
    }
}

test_case pairs_one_distance(const test_case *c) {
    test_case knn = case_defaults(&knn_suite);
    case_set(&knn, "type", case_real(c, "type"));
    case_set(&knn, "norm", case_real(c, "norm"));
    case_set(&knn, "len", case_real(c, "len"));
    case_set(&knn, "fill", pairs_recipe_of(c).rows.fill);
    case_set(&knn, "nq", 1);
    case_set(&knn, "nt", 1);
    return knn;
}

cvp_status pairs_refuse(const test_case *c) {
    const pairs_recipe recipe = pairs_recipe_of(c);
    const test_case knn = pairs_one_distance(c);
    CVP_TRY(match_refuse(&knn));
    if (case_real(c, "ratio") == 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "ratio: must be above 0");
    if (pairs_listed(&recipe) > CVP_PAIRS_MAX_PAIRS)
        return cvp_fail(CVP_BAD_ARGUMENT, "the images make more than %d pairs", CVP_PAIRS_MAX_PAIRS);
    const double rows = (double)recipe.images * (double)cvp_max(recipe.rows.queries, recipe.rows.train_rows);
    if (rows > CVP_MATCH_MAX_ROWS)
        return cvp_fail(CVP_BAD_ARGUMENT, "the images may have more than %d rows together", CVP_MATCH_MAX_ROWS);
    return cvp_ok();
}
