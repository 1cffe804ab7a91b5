#ifndef CORE_CONTRACTS_TEMPLATE_H
#define CORE_CONTRACTS_TEMPLATE_H

#include "core/contracts/validate.h"
#include "cvparity/template.h"

/* From CVP_TEMPLATE_SQDIFF on, and then NULL. */
extern const char *const cvp_template_method_names[];

cvp_status cvp_validate_match_template(const cvp_match_template_args *args, cvp_memory memory,
                                       cvp_match_template_args *call);

#endif
