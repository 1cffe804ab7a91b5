/* The routines that resample an image. */
#ifndef CORE_CONTRACTS_REMAP_H
#define CORE_CONTRACTS_REMAP_H

#include "core/contracts/validate.h"
#include "cvparity/resize.h"
#include "cvparity/warp.h"

/* These two give a copy of the arguments, with `border_value` as a pixel of the source would hold it. */
cvp_status cvp_validate_remap(const cvp_remap_args *args, cvp_memory memory, cvp_remap_args *call);
cvp_status cvp_validate_warp(const cvp_warp_args *args, cvp_memory memory, cvp_warp_args *call);

cvp_status cvp_validate_resize(const cvp_resize_args *args, cvp_memory memory, cvp_resize_args *call);

#endif
