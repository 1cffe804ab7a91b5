/* Descriptors of photographs, with the neighbours that OpenCV found: see datasets/README.md. */
#ifndef HARNESS_ROUTINES_MATCH_REAL_SETS_H
#define HARNESS_ROUTINES_MATCH_REAL_SETS_H

#include "harness/routines/match/judges/neighbours.h"
#include "harness/routines/match/recipe.h"

typedef struct real_set {
    cvp_type type;
    cvp_norm norm; /* of the stored neighbours */
    int64_t length, queries, train_rows;
} real_set;

/* NULL unless the fill is a stored set. */
const real_set *real_set_of(match_fill fill);

/* The data are shared: never write to them or free them. */
cvp_status real_set_share(match_fill fill, cvp_mat *query, cvp_mat *train);

/* Whether the stored neighbours are those of the case's descriptors. */
bool real_set_answers(const test_case *c);

/* Holds lists that passed judge_neighbours to the stored ones, if the recipe is one that those answer. */
void real_set_judge(const match_recipe *recipe, const match_inputs *inputs, const neighbour_lists *got, finding *f);

#endif
