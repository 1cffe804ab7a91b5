/* Checks that the routines with a border share. */
#ifndef CORE_CONTRACTS_BORDER_H
#define CORE_CONTRACTS_BORDER_H

#include "core/base/types.h"
#include "cvparity/border.h"

cvp_status cvp_check_border(const char *name, cvp_border border);

/* The view is well formed, and is u8, u16, s16 or f32 with 1, 3 or 4 channels. */
cvp_status cvp_check_filterable(const char *name, const cvp_mat *view, cvp_memory memory);

/* Makes a constant border's values those that a pixel of the type would hold. */
void cvp_convert_border_value(cvp_type type, double value[4]);

#endif
