/* The plan's inputs are in the order of the argument struct. */
#ifndef GPU_ARITHMETIC_LAUNCH_H
#define GPU_ARITHMETIC_LAUNCH_H

#include "gpu/common/map_plan.h"

CVP_INTERNAL void cvp_launch_min(const cvp_map_plan *plan, cvp_type type);
CVP_INTERNAL void cvp_launch_pow(const cvp_map_plan *plan, cvp_type type, double power);
CVP_INTERNAL void cvp_launch_lshift(const cvp_map_plan *plan, cvp_type type, const int32_t count[4]);
CVP_INTERNAL void cvp_launch_blend_linear(const cvp_map_plan *plan, cvp_type type);

#endif
