/* Every routine's suite, as NAME_suite. */
#ifndef HARNESS_SUITES_TABLE_H
#define HARNESS_SUITES_TABLE_H

#include "core/routines.h"
#include "harness/engine/suite.h"

#define SUITE_DECLARATION(routine, family) extern const suite routine##_suite;
CVP_ROUTINES(SUITE_DECLARATION)
#undef SUITE_DECLARATION

#endif
