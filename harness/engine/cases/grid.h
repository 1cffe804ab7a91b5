/* Lists of cases: the suites' grids, and the user's choice among them. */
#ifndef HARNESS_ENGINE_CASES_GRID_H
#define HARNESS_ENGINE_CASES_GRID_H

#include "harness/engine/cases/suite.h"

typedef struct case_list {
    test_case *cases;
    int64_t count;
} case_list;

typedef struct selection {
    grid_kind kind;
    bool with_huge;
    const char *const *filters; /* routine names, globs or whole ids; none selects the whole grid */
    int32_t filter_count;
    uint32_t seed; /* for cases that have none of their own */
} selection;

bool is_glob(const char *filter);

/* Such a filter names its cases itself, whatever the grids list. Its values may be lists. */
bool is_whole_id(const char *filter);

/* The chosen cases, each once; free `cases`. A filter that selects nothing is an error. */
cvp_status select_cases(const selection *wanted, case_list *chosen);

#endif
