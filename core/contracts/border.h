/* Checks that the routines with a border share. */
#ifndef CORE_CONTRACTS_BORDER_H
#define CORE_CONTRACTS_BORDER_H

#include "core/base/types.h"
#include "cvparity/border.h"

cvp_status cvp_check_border(const char *name, cvp_border border);

/* The images of these routines, for their contracts. */
#define CVP_FILTERABLE                                                                                                 \
    CVP_IMAGE(CVP_BIT(CVP_U8) | CVP_BIT(CVP_U16) | CVP_BIT(CVP_S16) | CVP_BIT(CVP_F32), CVP_GREY_OR_COLOUR)

/* Makes a constant border's values those that a pixel of the type would hold. */
void cvp_convert_border_value(cvp_type type, double value[4]);

#endif
