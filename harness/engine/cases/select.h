/* The user's choice among the cases. */
#ifndef HARNESS_ENGINE_CASES_SELECT_H
#define HARNESS_ENGINE_CASES_SELECT_H

#include "harness/engine/cases/domain.h"
#include "harness/engine/cases/suite.h"

typedef struct selection {
    grid_kind kind;
    bool with_huge;
    bool written_only;
    const char *const *filters; /* routine names, globs or whole ids; none selects the whole level */
    int32_t filter_count;
    const char *fixed; /* NULL, or what domain_parse_shared reads: the level's cases are moved there */
    uint32_t seed;     /* for cases that have none of their own */
} selection;

bool is_glob(const char *filter);

/* Such a filter names its cases itself, whatever the level has. Its values may be lists. */
bool is_whole_id(const char *filter);

/* Whether a filter takes cases of the routine from the level, rather than by their whole ids. */
bool selects_from_level(const selection *wanted, const suite *routine);

/* Refuses a fixed key or value that no selected routine has. It would be passed over, unnoticed. */
cvp_status check_fixed_keys(const selection *wanted);

/* The chosen cases, each once; free `cases`. A filter that selects nothing is an error. */
cvp_status select_cases(const selection *wanted, case_list *chosen);

/* Those that the filters take from the level when it is moved into the domain, which may be none; free `cases`. */
case_list select_within(const selection *wanted, const domain *within);

#endif
