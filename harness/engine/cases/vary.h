/* Seeded neighbours of a case. Each is accepted by the suite's `refuse`, and takes at most about four times the work.
 */
#ifndef HARNESS_ENGINE_CASES_VARY_H
#define HARNESS_ENGINE_CASES_VARY_H

#include "harness/engine/cases/case.h"

typedef enum variation {
    VARY_DATA,     /* the seed alone */
    VARY_SETTINGS, /* all that the routine is told, as opposed to how its data are made */
    VARY_VALUES,   /* those of the settings that are real numbers, which seldom choose another kernel */
    VARY_LARGER,
    VARY_SMALLER
} variation;

/* The seed always changes, and a drill is dropped. If the suite allows no change of that kind, nothing else does. */
test_case case_vary_by(const test_case *c, variation kind, uint64_t key);

/* Changes parameter `index` alone, a size in the direction of VARY_LARGER or VARY_SMALLER. False if it cannot. */
bool case_vary_one(const test_case *c, int32_t index, variation direction, uint64_t key, test_case *other);

/* Whether the parameter is a length or a count, rather than one of a few values. */
bool param_is_size(const param *p);

/* Whether it is one of the sizes that give the inputs their shape. */
bool param_is_dimension(const param *p);

/* Whether it lists ways to make data, as a fill does. All but the first two may be peculiar or slow, so no neighbour
 * has them. */
bool param_is_recipe_list(const param *p);

/* Whether it is a choice, or a whole number with as few values; they then run up from its `lowest`. */
bool param_is_few(const param *p);
int32_t param_few_count(const param *p);

int32_t choice_count(const param *p);

/* The suite's estimate as one number, bytes and operations together. */
double case_work(const test_case *c);

#endif
