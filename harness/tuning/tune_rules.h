/* The result of tuning one set: regions that do not overlap, each with a policy. The default has the rest. */
#ifndef HARNESS_TUNING_TUNE_RULES_H
#define HARNESS_TUNING_TUNE_RULES_H

#include "harness/tuning/tune_tree.h"

typedef struct extent {
    double least, most; /* both included; infinite if open */
    uint32_t texts;     /* a bit for each of the axis's texts */
} extent;

typedef struct region {
    extent along[CVP_MOST_FEATURES];
    int32_t choice; /* among the set's policies */
} region;

typedef struct tuning {
    const tune_set *set;
    region swept;
    region *regions;
    int64_t count;
    regret_summary held_out;
} tuning;

/* The set must be prepared, and have points. Free `regions`. */
tuning tune(const tune_set *set);

/* For people: a few regions and their winners, which never leave the choice to the default. Free `regions`. */
tuning outline(const tune_set *set);

/* Removes the regions that are left to the default, and joins neighbours with the same policy. */
void tuning_tidy(tuning *t);

bool region_holds(const tune_set *set, const region *r, const tune_point *point);

/* On the sweep's own points. */
regret_summary tuning_regret(const tuning *t);

#endif
