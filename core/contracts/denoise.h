#ifndef CORE_CONTRACTS_DENOISE_H
#define CORE_CONTRACTS_DENOISE_H

#include "core/contracts/validate.h"
#include "cvparity/denoise.h"

cvp_status cvp_validate_nl_means(const cvp_nl_means_args *args, cvp_memory memory, cvp_nl_means_args *call);

#endif
