#include "harness/routines/common/suites.h"

#define ROW(routine, variants) &routine##_suite,
const suite *const all_suites[] = {CVP_ROUTINES(ROW) NULL};
