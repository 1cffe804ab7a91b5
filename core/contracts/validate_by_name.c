/* cvp_validate, for plug-ins. A routine is covered by its cvp_validate_ROUTINE(args, memory, cvp_ROUTINE_args *). */
#include <string.h>

#include "core/contracts/arithmetic.h"
#include "core/contracts/cascade.h"
#include "core/contracts/connectivity.h"
#include "core/contracts/denoise.h"
#include "core/contracts/filter.h"
#include "core/contracts/geometry.h"
#include "core/contracts/histogram.h"
#include "core/contracts/match.h"
#include "core/contracts/matrix.h"
#include "core/contracts/pyramid.h"
#include "core/contracts/reduce.h"
#include "core/contracts/remap.h"
#include "core/contracts/surf.h"
#include "core/contracts/template.h"
#include "core/routines.h"
#include "cvparity/backend.h"

/* The routines whose validation has another form. */
#define MATCHER(routine, args, memory) (cvp_validate_##routine)(args, memory, &(cvp_match_call){0})
#define REDUCTION(kind, args, memory) cvp_validate_reduction(CVP_REDUCE_##kind, args, memory, &(cvp_reduce_call){0})
#define cvp_validate_match(args, memory, call) MATCHER(match, args, memory)
#define cvp_validate_knn(args, memory, call) MATCHER(knn, args, memory)
#define cvp_validate_radius(args, memory, call) MATCHER(radius, args, memory)
#define cvp_validate_distances(args, memory, call) MATCHER(distances, args, memory)
#define cvp_validate_upload(args, memory, call) cvp_validate_transfer(args, CVP_HOST, memory, call)
#define cvp_validate_download(args, memory, call) cvp_validate_transfer(args, memory, CVP_HOST, call)
#define cvp_validate_sum(args, memory, call) REDUCTION(SUM, args, memory)
#define cvp_validate_abs_sum(args, memory, call) REDUCTION(ABS_SUM, args, memory)
#define cvp_validate_sqr_sum(args, memory, call) REDUCTION(SQR_SUM, args, memory)
#define cvp_validate_min_max(args, memory, call) REDUCTION(MIN_MAX, args, memory)
#define cvp_validate_min_max_loc(args, memory, call) REDUCTION(MIN_MAX_LOC, args, memory)
#define cvp_validate_count_non_zero(args, memory, call) REDUCTION(COUNT_NON_ZERO, args, memory)

#define VALIDATOR(routine, family)                                                                                     \
    static cvp_status validate_##routine(const void *args, cvp_memory memory) {                                        \
        return cvp_validate_##routine(args, memory, &(cvp_##routine##_args){0});                                       \
    }
CVP_ROUTINES(VALIDATOR)

#define ROW(routine, family) {#routine, validate_##routine},
static const struct {
    const char *name;
    cvp_status (*validate)(const void *args, cvp_memory memory);
} routines[] = {CVP_ROUTINES(ROW)};

cvp_status cvp_validate(const char *routine, const void *args, cvp_memory memory) {
    if (!routine)
        return cvp_fail(CVP_BAD_ARGUMENT, "routine: is NULL");
    if (memory != CVP_HOST && memory != CVP_DEVICE)
        return cvp_fail(CVP_BAD_ARGUMENT, "memory: %d is unset or unknown", (int32_t)memory);
    for (int32_t i = 0; i < CVP_COUNT(routines); i++)
        if (strcmp(routines[i].name, routine) == 0)
            return routines[i].validate(args, memory);
    return cvp_fail(CVP_BAD_ARGUMENT, "routine: there is none named \"%s\"", routine);
}
