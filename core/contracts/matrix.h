/* Validation of the matrix routines. Each gives a copy of the arguments, in which a mask that
 * selects everything is all zero. */
#ifndef CORE_CONTRACTS_MATRIX_H
#define CORE_CONTRACTS_MATRIX_H

#include "core/contracts/validate.h"
#include "cvparity/matrix.h"

cvp_status cvp_validate_transfer(const cvp_transfer_args *args, cvp_memory from, cvp_memory to,
                                 cvp_transfer_args *call);
cvp_status cvp_validate_set_to(const cvp_set_to_args *args, cvp_memory memory, cvp_set_to_args *call);
cvp_status cvp_validate_copy_to(const cvp_copy_to_args *args, cvp_memory memory, cvp_copy_to_args *call);
cvp_status cvp_validate_convert_to(const cvp_convert_to_args *args, cvp_memory memory, cvp_convert_to_args *call);
cvp_status cvp_validate_convert_fp16(const cvp_convert_fp16_args *args, cvp_memory memory, cvp_convert_fp16_args *call);

#endif
