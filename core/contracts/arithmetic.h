/* Validation of the element-wise arithmetic. Each gives the arguments. */
#ifndef CORE_CONTRACTS_ARITHMETIC_H
#define CORE_CONTRACTS_ARITHMETIC_H

#include "core/contracts/validate.h"
#include "cvparity/arithmetic.h"

cvp_status cvp_validate_min(const cvp_min_args *args, cvp_memory memory, cvp_min_args *call);
cvp_status cvp_validate_pow(const cvp_pow_args *args, cvp_memory memory, cvp_pow_args *call);
cvp_status cvp_validate_lshift(const cvp_lshift_args *args, cvp_memory memory, cvp_lshift_args *call);
cvp_status cvp_validate_blend_linear(const cvp_blend_linear_args *args, cvp_memory memory, cvp_blend_linear_args *call);

#endif
