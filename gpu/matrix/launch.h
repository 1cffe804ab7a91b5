/* The launchers of the element-wise matrix routines. They only enqueue; cvp_gpu_enter reports a launch that failed. */
#ifndef GPU_MATRIX_LAUNCH_H
#define GPU_MATRIX_LAUNCH_H

#include "gpu/common/map_plan.h"
#include "gpu/matrix/pattern.h"

/* The plan's inputs are none, or the mask and the destination. `size` is the bytes in a value. */
CVP_INTERNAL void cvp_launch_fill(const cvp_map_plan *plan, int32_t size, bool masked, const cvp_fill_pattern *pattern);

/* The plan's inputs are the source, then the mask and the destination if `masked`. */
CVP_INTERNAL void cvp_launch_copy_values(const cvp_map_plan *plan, int32_t size, bool masked);

/* Between two different depths. */
CVP_INTERNAL void cvp_launch_convert(const cvp_map_plan *plan, cvp_type from, cvp_type to);

CVP_INTERNAL void cvp_launch_scale(const cvp_map_plan *plan, cvp_type from, cvp_type to, double alpha, double beta);

/* `from` is CVP_F32 or CVP_F16. */
CVP_INTERNAL void cvp_launch_convert_fp16(const cvp_map_plan *plan, cvp_type from);

#endif
