#ifndef CORE_CONTRACTS_CASCADE_H
#define CORE_CONTRACTS_CASCADE_H

#include "core/contracts/validate.h"
#include "cvparity/cascade.h"

/* Enough for the least window in the largest image, at the least scale factor. */
enum { CVP_CASCADE_MAX_LEVELS = 1024 };

CVP_INTERNAL cvp_status cvp_validate_cascade_detect(const cvp_cascade_detect_args *args, cvp_memory memory,
                                                    cvp_cascade_detect_args *call);

static inline int64_t cvp_cascade_word_count(const cvp_cascade_shape *shape) {
    return ((int64_t)sizeof *shape + shape->stages * (int64_t)sizeof(cvp_cascade_stage) +
            shape->nodes * (int64_t)sizeof(cvp_cascade_node)) /
           (int64_t)sizeof(int32_t);
}

/* Whether the windows are only listed, so that their number has no limit. */
static inline bool cvp_cascade_lists_windows(const cvp_cascade_detect_args *call) {
    return call->min_neighbours == 0 && !call->largest_only;
}

#endif
