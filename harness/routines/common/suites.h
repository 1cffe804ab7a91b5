/* Every routine's suite, as NAME_suite. */
#ifndef HARNESS_ROUTINES_COMMON_SUITES_H
#define HARNESS_ROUTINES_COMMON_SUITES_H

#include "core/routines.h"
#include "harness/engine/cases/suite.h"

#define SUITE_DECLARATION(routine, variants) extern const suite routine##_suite;
CVP_ROUTINES(SUITE_DECLARATION)
#undef SUITE_DECLARATION

#endif
