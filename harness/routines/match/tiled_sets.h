/* Real descriptors for any type, length and number of rows, cut or tiled from the shipped sets. */
#ifndef HARNESS_ROUTINES_MATCH_TILED_SETS_H
#define HARNESS_ROUTINES_MATCH_TILED_SETS_H

#include "harness/routines/match/recipe.h"

/* Free the data of both, also after a failure. */
cvp_status tiled_set_make(const match_recipe *recipe, cvp_mat *query, cvp_mat *train);

#endif
