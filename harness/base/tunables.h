/* What --define asks for. Each combination of values is a variant, named as in "TILE=32+WARPS=4". Variants are numbered
 * from 0, with the last tunable changing fastest. The struct has no pointers, so it travels to a worker as it is. */
#ifndef HARNESS_BASE_TUNABLES_H
#define HARNESS_BASE_TUNABLES_H

#include "harness/base/text.h"

enum { MOST_TUNABLES = 8, MOST_TUNABLE_VALUES = 32, TUNABLE_WORD_SIZE = 32, MOST_COMBINATIONS = 1000 };

/* The name is an identifier. A value has only letters, digits and "_.-", so it is safe in any language. */
typedef struct tunable {
    char name[TUNABLE_WORD_SIZE], values[MOST_TUNABLE_VALUES][TUNABLE_WORD_SIZE];
    int32_t count;
} tunable;

typedef struct tunables {
    tunable items[MOST_TUNABLES];
    int32_t count;
} tunables;

/* Takes one "NAME=VALUE,VALUE...". */
cvp_status tunables_add(tunables *all, const char *definition);

/* That text again; free it. */
char *tunable_definition(const tunable *one);

/* 1 if there are no tunables: the one combination then has an empty name, and is no variant but `auto`. */
int32_t tunables_combinations(const tunables *all);

const char *tunables_value(const tunables *all, int32_t combination, int32_t tunable_index);
short_text tunables_variant(const tunables *all, int32_t combination);

/* The combination of a call's variant. NULL, the backend's own choice, is the first. -1 for an unknown name. */
int32_t tunables_find(const tunables *all, const char *variant);

#endif
