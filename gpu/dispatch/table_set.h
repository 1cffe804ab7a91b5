/* A context's tables. They are parsed by the first call that needs them, so that a context is cheap to create. */
#ifndef GPU_DISPATCH_TABLE_SET_H
#define GPU_DISPATCH_TABLE_SET_H

#include "core/dispatch/choice.h"

/* All zero is an empty set. */
typedef struct cvp_table_set {
    cvp_table *user, *built_in;
    char *path, *text; /* of a user's table that is not parsed yet */
    size_t size;
} cvp_table_set;

/* Reads the file that CVP_TABLE_VARIABLE names, if any, into an empty set. */
CVP_INTERNAL cvp_status cvp_tables_from_environment(cvp_table_set *set);

/* Replaces the user's table; NULL removes it. After a failure the set is as it was. */
CVP_INTERNAL cvp_status cvp_tables_load(cvp_table_set *set, const char *path);

/* Parses what is not parsed yet. */
CVP_INTERNAL cvp_status cvp_tables_prepare(cvp_table_set *set, int32_t architecture);

CVP_INTERNAL void cvp_tables_free(cvp_table_set *set);

#endif
