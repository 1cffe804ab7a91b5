/* From a failing case to a small one that still fails. */
#ifndef HARNESS_ENGINE_CASES_SHRINK_H
#define HARNESS_ENGINE_CASES_SHRINK_H

#include "harness/engine/cases/case.h"

typedef enum attempt { ATTEMPT_PASSED, ATTEMPT_FAILED, ATTEMPT_GIVE_UP } attempt;

/* Is only given valid cases. */
typedef attempt (*case_attempt)(void *context, const test_case *c);

/* Lowers whole numbers and drops optional parameters for as long as the case still fails. */
test_case shrink_case(const test_case *failing, case_attempt try_case, void *context);

#endif
