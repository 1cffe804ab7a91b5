/* A part of a routine's cases: for each axis, the values that it may have. */
#ifndef HARNESS_ENGINE_CASES_DOMAIN_H
#define HARNESS_ENGINE_CASES_DOMAIN_H

#include "harness/engine/cases/param.h"

enum { MOST_SPANS = 48 };

/* From `first` to `last` in steps, or without gaps if the step is 0. A `first` of NaN stands for "left out". */
typedef struct value_span {
    double first, last, step;
} value_span;

typedef struct value_set {
    int32_t count; /* 0: any value */
    value_span spans[MOST_SPANS];
} value_set;

typedef struct domain {
    const struct suite *suite;
    value_set sets[CASE_MAX_AXES];
} domain;

/* False if the set is full. */
bool value_set_add(value_set *set, value_span more);
bool value_set_add_one(value_set *set, double value);

/* Adds a value of the parameter, "unset" if it may be left out, or a range such as 32..512, 32..512:16 or 32..512:x2.
 */
cvp_status value_set_parse(value_set *set, const param *p, const char *text);

bool value_set_holds(const value_set *set, double value);

/* Leaves in `set` only those of its values that `listed` has too. `listed` is as value_set_parse makes it. False if no
 * value is left. */
bool value_set_narrow(value_set *set, const value_set *listed);

/* The step of the smallest range that holds numbers which lie a and b from its start. */
static inline int64_t common_divisor(int64_t a, int64_t b) {
    return b == 0 ? a : common_divisor(b, a % b);
}

/* Reads "type=u8,f32,len=32..64". Keys that the routine lacks are passed over. */
cvp_status domain_parse(const struct suite *routine, const char *text, domain *d);

/* For a text that several routines share. Values that this one lacks are passed over too, if their key has others. */
cvp_status domain_parse_shared(const struct suite *routine, const char *text, domain *d);

bool domain_holds(const domain *d, const test_case *c);

/* Moves each value that lies outside to one inside: a number to the nearest of a range or further into it, and a choice
 * to any. False if the suite refuses the outcome. */
bool domain_fit(const domain *d, uint64_t key, test_case *c);

/* As domain_parse reads it. */
short_text domain_text(const domain *d);

#endif
