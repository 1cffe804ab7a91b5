/* Validation of the pyramid routines. In the copy that each gives, `count` is the number of layers that exist. */
#ifndef CORE_CONTRACTS_PYRAMID_H
#define CORE_CONTRACTS_PYRAMID_H

#include "core/contracts/validate.h"
#include "cvparity/pyramid.h"

cvp_status cvp_validate_pyramid_build(const cvp_pyramid_build_args *args, cvp_memory memory,
                                      cvp_pyramid_build_args *call);
cvp_status cvp_validate_pyramid_layer(const cvp_pyramid_layer_args *args, cvp_memory memory,
                                      cvp_pyramid_layer_args *call);

/* The smallest layer that is at least as large as `dst`, or else the base. */
const cvp_mat *cvp_pyramid_source(const cvp_pyramid_layer_args *call);

#endif
