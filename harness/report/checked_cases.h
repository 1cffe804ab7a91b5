/* check.csv, with each case's variants and modes taken together. */
#ifndef HARNESS_REPORT_CHECKED_CASES_H
#define HARNESS_REPORT_CHECKED_CASES_H

#include "harness/results/stored_run.h"

/* A browser takes too long over a longer list. */
enum { MOST_LISTED_CASES = 20000 };

typedef struct checked_case {
    const stored_row *const *rows; /* the gravest first */
    int64_t count, passes;
    int64_t routine, type; /* their numbers in the list's pools */
    bool is_listed;        /* on the page, which has room for about MOST_LISTED_CASES */
} checked_case;

typedef struct checked_list {
    checked_case *items; /* the gravest first; then by routine, by type, and as in the file */
    int64_t count, listed;
    text_pool routines, types; /* the type "" stands for none */
    const stored_row **rows;
} checked_list;

/* A pass outranks `unsupported`, since a variant need not serve every case. */
int32_t gravity_of(verdict v);

checked_list checked_cases_of(const stored_table *checks);
void checked_list_free(checked_list *list);

/* Numbers the id's part before the first slash. */
int64_t routine_number(text_pool *routines, const char *id);

#endif
