/* A table in memory, shared by the files that fill and search it. */
#ifndef CORE_DISPATCH_TABLE_RULES_H
#define CORE_DISPATCH_TABLE_RULES_H

#include "core/dispatch/table.h"

enum { CVP_KEY_COUNT = 19 };

/* A name, such as f32, is held as its index among the key's choices. */
typedef struct cvp_condition {
    int32_t key;
    double lowest, highest;
} cvp_condition;

typedef struct cvp_table_row {
    cvp_rule rule;
    uint64_t routines; /* a bit for each index */
    char *text;        /* holds the rule's variant and condition */
    int32_t count;
    cvp_condition conditions[CVP_KEY_COUNT];
} cvp_table_row;

struct cvp_table {
    char *source;
    cvp_table_row *rows;
    int64_t count;
    cvp_costs costs;
};

/* These give -1 for an unknown name. */
int32_t cvp_routine_index(const char *name);
int32_t cvp_key_index(const char *name);

/* NULL past the last. */
const char *cvp_key_name(int32_t key);

cvp_status cvp_parse_condition(int32_t key, const char *cell, cvp_condition *condition);

/* Of a condition on a type or a norm. */
const char *cvp_condition_word(const cvp_condition *condition);

#endif
