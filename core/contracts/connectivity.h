#ifndef CORE_CONTRACTS_CONNECTIVITY_H
#define CORE_CONTRACTS_CONNECTIVITY_H

#include "core/contracts/validate.h"
#include "cvparity/connectivity.h"

/* Gives a copy of the arguments. */
cvp_status cvp_validate_connectivity_mask(const cvp_connectivity_mask_args *args, cvp_memory memory,
                                          cvp_connectivity_mask_args *call);

#endif
