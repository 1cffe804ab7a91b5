#ifndef CORE_CONTRACTS_REMAP_H
#define CORE_CONTRACTS_REMAP_H

#include "core/contracts/validate.h"
#include "cvparity/warp.h"

/* Gives a copy of the arguments, with `border_value` as a pixel of the source would hold it. */
cvp_status cvp_validate_remap(const cvp_remap_args *args, cvp_memory memory, cvp_remap_args *call);
cvp_status cvp_validate_warp(const cvp_warp_args *args, cvp_memory memory, cvp_warp_args *call);

/* Both sides are below 2^31. */
cvp_status cvp_check_sides(const char *name, const cvp_mat *view);

/* `dst` has such sides and the format of the checked `src`, lies apart from it, and is empty if that is. */
cvp_status cvp_check_resampled(const cvp_mat *src, const cvp_mat *dst, cvp_memory memory);

#endif
