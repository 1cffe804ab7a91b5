#include "harness/routines/outside.h"

#include "harness/routines/cascade/stored.h"
#include "harness/routines/common/suites.h"
#include "harness/routines/match/real_sets.h"
#include "harness/routines/surf/stored.h"

static const struct {
    const suite *routine;
    bool (*is_stored)(const test_case *c);
} sources[] = {{&match_suite, real_set_answers},
               {&knn_suite, real_set_answers},
               {&surf_suite, is_stored_case},
               {&cascade_detect_suite, has_stored_objects}};

bool has_outside_result(const test_case *c) {
    for (int32_t i = 0; i < CVP_COUNT(sources); i++)
        if (sources[i].routine == c->suite)
            return sources[i].is_stored(c);
    return false;
}
