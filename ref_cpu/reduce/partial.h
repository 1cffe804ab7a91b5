/* A reduction of some consecutive pieces of a matrix. */
#ifndef REF_CPU_REDUCE_PARTIAL_H
#define REF_CPU_REDUCE_PARTIAL_H

#include "core/base/pieces.h"
#include "core/contracts/reduce.h"

__extension__ typedef __int128 cvp_int128;

typedef struct cvp_extreme {
    bool found;
    double value;
    int64_t x, y;
} cvp_extreme;

/* All zero is the reduction of nothing. */
typedef struct cvp_partial {
    cvp_int128 whole[4]; /* integer sums, and the count */
    double real[4];      /* sums in f64 */
    cvp_extreme least, greatest;
} cvp_partial;

void cvp_partial_add_piece(cvp_partial *partial, const cvp_reduce_call *call, cvp_piece piece);
void cvp_partial_merge(cvp_partial *partial, const cvp_partial *later);

#endif
