/* What the oversights of match_pairs read from a call. */
#ifndef FAULTS_HOST_OVERSIGHTS_PAIRS_H
#define FAULTS_HOST_OVERSIGHTS_PAIRS_H

#include "faults/host/pixels.h"

static inline cvp_match_pairs_args *pair_args(const planted *p) {
    return p->args;
}

static inline bool has_integer_rows(const cvp_mat_list *images) {
    for (int64_t i = 0; i < images->count; i++)
        if (images->items[i].rows > 0)
            return !holds_floats(&images->items[i]);
    return false;
}

#endif
