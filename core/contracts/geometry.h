#ifndef CORE_CONTRACTS_GEOMETRY_H
#define CORE_CONTRACTS_GEOMETRY_H

#include "core/contracts/validate.h"
#include "cvparity/geometry.h"

cvp_status cvp_validate_transpose(const cvp_transpose_args *args, cvp_memory memory, cvp_transpose_args *call);
cvp_status cvp_validate_flip(const cvp_flip_args *args, cvp_memory memory, cvp_flip_args *call);

#endif
