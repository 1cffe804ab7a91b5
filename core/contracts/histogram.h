#ifndef CORE_CONTRACTS_HISTOGRAM_H
#define CORE_CONTRACTS_HISTOGRAM_H

#include "core/contracts/validate.h"
#include "cvparity/histogram.h"

cvp_status cvp_validate_hist_even(const cvp_hist_even_args *args, cvp_memory memory, cvp_hist_even_args *call);

#endif
