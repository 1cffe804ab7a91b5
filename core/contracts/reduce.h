/* The reductions' arguments, validated and put in one form. */
#ifndef CORE_CONTRACTS_REDUCE_H
#define CORE_CONTRACTS_REDUCE_H

#include "core/contracts/validate.h"
#include "cvparity/reduce.h"

typedef enum cvp_reduction {
    CVP_REDUCE_SUM,
    CVP_REDUCE_ABS_SUM,
    CVP_REDUCE_SQR_SUM,
    CVP_REDUCE_MIN_MAX,
    CVP_REDUCE_MIN_MAX_LOC,
    CVP_REDUCE_COUNT_NON_ZERO
} cvp_reduction;

typedef struct cvp_reduce_call {
    cvp_reduction kind;
    cvp_mat src, mask; /* a mask that selects everything is all zero */
    cvp_mat result;    /* sum, values or count */
    cvp_mat locations;
} cvp_reduce_call;

/* `args` is the argument struct of that kind's routine. */
cvp_status cvp_validate_reduction(cvp_reduction kind, const void *args, cvp_memory memory, cvp_reduce_call *call);

cvp_status cvp_validate_integral(const cvp_integral_args *args, cvp_memory memory, cvp_integral_args *call);

#endif
