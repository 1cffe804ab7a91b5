#ifndef CORE_CONTRACTS_REMAP_H
#define CORE_CONTRACTS_REMAP_H

#include "core/contracts/validate.h"
#include "cvparity/remap.h"

/* Gives a copy of the arguments, with `border_value` as a pixel of the source would hold it. */
cvp_status cvp_validate_remap(const cvp_remap_args *args, cvp_memory memory, cvp_remap_args *call);

#endif
