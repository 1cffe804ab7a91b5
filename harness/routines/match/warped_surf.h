/* Any number of real descriptors: the reference's SURF on seeded warps of the shipped photographs. */
#ifndef HARNESS_ROUTINES_MATCH_WARPED_SURF_H
#define HARNESS_ROUTINES_MATCH_WARPED_SURF_H

#include "harness/routines/match/recipe.h"

enum { WARPED_SURF_LENGTH = 64 };

/* No row occurs twice, in either matrix or across them. Free the data of both, also after a failure. */
cvp_status warped_surf_make(const match_recipe *recipe, cvp_mat *query, cvp_mat *train);

#endif
