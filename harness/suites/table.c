#include "core/routines.h"
#include "harness/engine/suite.h"

#define DECLARATION(routine, family) extern const suite routine##_suite;
CVP_ROUTINES(DECLARATION)

#define ROW(routine, family) &routine##_suite,
const suite *const all_suites[] = {CVP_ROUTINES(ROW) NULL};
