/* Which cases are judged against results in datasets/, made by code that nobody here wrote. */
#ifndef HARNESS_ROUTINES_OUTSIDE_H
#define HARNESS_ROUTINES_OUTSIDE_H

#include "harness/engine/cases/case.h"

bool has_outside_result(const test_case *c);

#endif
