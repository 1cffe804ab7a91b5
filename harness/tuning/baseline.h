/* What the gpu backend chooses where a table that is being tuned has no rule. The sweep's `auto` rows do not tell
 * if that table brings costs of its own, or is to replace the built-in one. */
#ifndef HARNESS_TUNING_BASELINE_H
#define HARNESS_TUNING_BASELINE_H

#include "core/dispatch/choice.h"
#include "harness/tuning/tune_set.h"

/* All zero leaves the `auto` rows as they are. Free `built_in`. */
typedef struct baseline {
    cvp_card card;
    cvp_table *built_in;
    bool replaces_built_in;
    bool has_costs;
    cvp_costs costs;
} baseline;

/* The variant whose time stands for the default's: AUTO_VARIANT where nothing changes. */
const char *baseline_variant(const baseline *b, const test_case *c);

/* Gives each point of a prepared set that time. */
void baseline_apply(const baseline *b, tune_set *set);

#endif
