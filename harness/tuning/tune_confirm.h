/* Puts each rule to a fresh measurement, since a sweep's winner may have been lucky. */
#ifndef HARNESS_TUNING_TUNE_CONFIRM_H
#define HARNESS_TUNING_TUNE_CONFIRM_H

#include "harness/tuning/tune_rules.h"

typedef struct referee {
    /* Times the variants that are `wanted`, and marks those that fail. All arrays follow the set's variants. */
    cvp_status (*measure)(void *context, const tune_set *set, const test_case *c, const bool *wanted, reading *readings,
                          bool *failed);
    void *context;
} referee;

typedef struct confirmation {
    int64_t held, replaced, dropped;
    bool failed[TUNE_MOST_VARIANTS];
} confirmation;

cvp_status tuning_confirm(tuning *t, const referee *judge, confirmation *result);

#endif
