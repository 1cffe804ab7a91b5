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

/* The call's pairs as s32 rows in scratch memory, whether it lists them or not. */
static inline cvp_mat listed_pairs(planted *p) {
    const cvp_match_pairs_args *args = p->args;
    const cvp_mat list = scratch_matrix(p, args->counts.rows, 2, 1, CVP_S32);
    if (cvp_is_given(&args->pairs)) {
        copy_values(&list, &args->pairs);
        return list;
    }
    int32_t *next = list.data;
    for (int32_t query = 0; query < args->descriptors.count; query++)
        for (int32_t train = query + 1; train < args->descriptors.count; train++) {
            *next++ = query;
            *next++ = train;
        }
    return list;
}

#endif
