#include "harness/routines/match/recipe.h"

#include <inttypes.h>

#include "core/base/types.h"
#include "harness/routines/match/real_sets.h"
#include "harness/routines/match/warped_surf.h"

const match_pair match_pairs[MATCH_PAIR_COUNT] = {
    {CVP_F32, CVP_NORM_L2},     {CVP_U8, CVP_NORM_L1},       {CVP_U8, CVP_NORM_HAMMING},  {CVP_S16, CVP_NORM_L2},
    {CVP_S32, CVP_NORM_L1},     {CVP_S8, CVP_NORM_L2},       {CVP_U16, CVP_NORM_HAMMING}, {CVP_U16, CVP_NORM_L1},
    {CVP_F32, CVP_NORM_L1},     {CVP_S32, CVP_NORM_HAMMING}, {CVP_U8, CVP_NORM_L2},       {CVP_U16, CVP_NORM_L2},
    {CVP_S8, CVP_NORM_HAMMING}, {CVP_S32, CVP_NORM_L2},      {CVP_S8, CVP_NORM_L1},       {CVP_S16, CVP_NORM_HAMMING},
    {CVP_S16, CVP_NORM_L1},
};

const char *const match_type_names[] = {"u8", "s8", "u16", "s16", "s32", "f32", "f16", NULL};
const char *const match_mask_names[MASK_COUNT + 1] = {"none", "random", "sparse", "rows",   "some",
                                                      "zero", "empty",  "band",   "others", NULL};
const char *const match_fill_names[FILL_COUNT + 1] = {
    "uniform",  "small",    "ties",   "descending", "extremes", "nonfinite", "offset", "tiny",   "close",
    "overflow", "planted",  "copies", "equal",      "apart",    "clusters",  "scales", "large",  "faint",
    "outlier",  "near",     "holes",  "reversed",   "sift_u8",  "sift_f32",  "orb",    "surf64", "warped_surf",
    "real",     "opposite", "unit",   "sparse",     "bunched",  "twins",     "video",  NULL};

const char *match_norm_name(cvp_norm norm) {
    return cvp_norm_names[norm - CVP_NORM_L1];
}

cvp_norm match_norm_of(const test_case *c) {
    return (cvp_norm)(CVP_NORM_L1 + case_integer(c, "norm"));
}

match_recipe match_recipe_of(const test_case *c) {
    return (match_recipe){.type = cvp_type_named(case_choice(c, "type")),
                          .norm = match_norm_of(c),
                          .length = case_integer(c, "len"),
                          .queries = case_integer(c, "nq"),
                          .train_rows = case_integer(c, "nt"),
                          .images = case_integer(c, "images"),
                          .self = case_integer(c, "self"),
                          .mask = (match_mask)case_integer(c, "mask"),
                          .fill = (match_fill)case_integer(c, "fill")};
}

/* What the fill needs, in words. NULL if the type will do. */
static const char *type_lacked(match_fill fill, cvp_type type) {
    const bool is_float = cvp_traits_of(type)->is_float;
    if (fill == FILL_NONFINITE || fill == FILL_TINY || fill == FILL_HOLES || fill == FILL_VIDEO)
        return is_float ? NULL : "type=f32 or f16";
    if (fill == FILL_OVERFLOW || (fill >= FILL_APART && fill <= FILL_REVERSED))
        return type == CVP_F32 ? NULL : "type=f32";
    return fill == FILL_CLOSE && is_float ? "an integer type" : NULL;
}

cvp_status match_refuse(const test_case *c) {
    const match_recipe recipe = match_recipe_of(c);
    const char *fill = match_fill_names[recipe.fill];
    if (recipe.norm == CVP_NORM_HAMMING && recipe.type == CVP_F32)
        return cvp_fail(CVP_BAD_ARGUMENT, "norm=hamming needs an integer type, not f32");
    if (recipe.norm != CVP_NORM_L2 && recipe.type == CVP_F16)
        return cvp_fail(CVP_BAD_ARGUMENT, "type=f16 needs norm=l2");
    const char *lacked = type_lacked(recipe.fill, recipe.type);
    if (lacked)
        return cvp_fail(CVP_BAD_ARGUMENT, "fill=%s needs %s, not %s", fill, lacked, cvp_type_name(recipe.type));
    if (recipe.mask == MASK_SOME && recipe.images < 2)
        return cvp_fail(CVP_BAD_ARGUMENT, "mask=some needs images=2 or more");
    if (case_integer(c, "self") && (recipe.images > 0 || recipe.queries > recipe.train_rows))
        return cvp_fail(CVP_BAD_ARGUMENT, "self=1 needs images=0, and nq at most nt");
    if (recipe.fill == FILL_WARPED_SURF && (recipe.type != CVP_F32 || recipe.length != WARPED_SURF_LENGTH))
        return cvp_fail(CVP_BAD_ARGUMENT, "fill=%s needs type=f32/len=%d", fill, WARPED_SURF_LENGTH);
    const real_set *set = real_set_of(recipe.fill);
    if (set && (recipe.type != set->type || recipe.length != set->length || recipe.queries != set->queries ||
                recipe.train_rows != set->train_rows))
        return cvp_fail(CVP_BAD_ARGUMENT, "fill=%s needs type=%s/len=%" PRId64 "/nq=%" PRId64 "/nt=%" PRId64, fill,
                        cvp_type_name(set->type), set->length, set->queries, set->train_rows);
    return cvp_ok();
}
