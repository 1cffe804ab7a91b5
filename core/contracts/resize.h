#ifndef CORE_CONTRACTS_RESIZE_H
#define CORE_CONTRACTS_RESIZE_H

#include "core/contracts/validate.h"
#include "cvparity/resize.h"

cvp_status cvp_validate_resize(const cvp_resize_args *args, cvp_memory memory, cvp_resize_args *call);

#endif
