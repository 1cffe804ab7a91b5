/* Validation of SURF and its stages. Each gives a copy of the arguments, in which a mask that
 * selects everything is all zero. */
#ifndef CORE_CONTRACTS_SURF_H
#define CORE_CONTRACTS_SURF_H

#include "core/contracts/validate.h"
#include "cvparity/surf_stages.h"

cvp_status cvp_validate_surf(const cvp_surf_args *args, cvp_memory memory, cvp_surf_args *call);
cvp_status cvp_validate_surf_match(const cvp_surf_match_args *args, cvp_memory memory, cvp_surf_match_args *call);
cvp_status cvp_validate_surf_hessian(const cvp_surf_hessian_args *args, cvp_memory memory, cvp_surf_hessian_args *call);
cvp_status cvp_validate_surf_maxima(const cvp_surf_maxima_args *args, cvp_memory memory, cvp_surf_maxima_args *call);
cvp_status cvp_validate_surf_refine(const cvp_surf_refine_args *args, cvp_memory memory, cvp_surf_refine_args *call);
cvp_status cvp_validate_surf_orient(const cvp_surf_orient_args *args, cvp_memory memory, cvp_surf_orient_args *call);
cvp_status cvp_validate_surf_describe(const cvp_surf_describe_args *args, cvp_memory memory,
                                      cvp_surf_describe_args *call);

#endif
