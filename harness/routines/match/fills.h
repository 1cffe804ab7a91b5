/* Generated descriptors and masks. Stored results name their data by these recipes, so they never change. */
#ifndef HARNESS_ROUTINES_MATCH_FILLS_H
#define HARNESS_ROUTINES_MATCH_FILLS_H

#include "harness/routines/match/recipe.h"

void fill_queries(const match_recipe *recipe, const cvp_mat *query);

/* These fill the part that belongs to one image, whose first row is train row `first_position` of all. */
void fill_train(const match_recipe *recipe, int64_t first_position, const cvp_mat *train);
void fill_mask(const match_recipe *recipe, int64_t first_position, const cvp_mat *mask);

#endif
