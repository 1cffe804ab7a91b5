/* A list that holds each case once. */
#ifndef HARNESS_ENGINE_CASES_DISTINCT_H
#define HARNESS_ENGINE_CASES_DISTINCT_H

#include "harness/engine/cases/case.h"

/* Starts as all zero. */
typedef struct distinct_cases {
    case_list list;
    void *seen; /* a tsearch tree of ids */
} distinct_cases;

/* False if the case was there already. */
bool distinct_add(distinct_cases *set, const test_case *c);

/* Adds the cases, and frees them. */
void distinct_take(distinct_cases *set, case_list list);

/* Gives up the list; free its cases. */
case_list distinct_close(distinct_cases *set);

#endif
