/* The parameters that describe the data of a case of match_pairs. */
#ifndef HARNESS_ROUTINES_PAIRS_RECIPE_H
#define HARNESS_ROUTINES_PAIRS_RECIPE_H

#include "harness/routines/match/recipe.h"

typedef enum pair_list { LIST_ALL, LIST_CHAIN, LIST_RANDOM, LIST_RANDOM_S64 } pair_list;

/* Each ends with NULL. */
extern const char *const pairs_fill_names[], *const pairs_size_names[], *const pair_list_names[];

typedef struct pairs_recipe {
    match_recipe rows; /* its queries and train rows are the most that an even and an odd image have */
    bool is_views;     /* and otherwise `rows` names the fill */
    bool is_uneven;
    int64_t images;
    pair_list list;
} pairs_recipe;

pairs_recipe pairs_recipe_of(const test_case *c);

int64_t pairs_image_rows(const pairs_recipe *recipe, int64_t image);
int64_t pairs_listed(const pairs_recipe *recipe);

/* A case of knn with one such descriptor on each side. */
test_case pairs_one_distance(const test_case *c);

cvp_status pairs_refuse(const test_case *c);

#endif
