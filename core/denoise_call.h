#ifndef CORE_DENOISE_CALL_H
#define CORE_DENOISE_CALL_H

#include "core/validate.h"
#include "cvparity/denoise.h"

cvp_status cvp_validate_nl_means(const cvp_nl_means_args *args, cvp_memory memory, cvp_nl_means_args *call);

#endif
