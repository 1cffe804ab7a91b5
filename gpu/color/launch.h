#ifndef GPU_COLOR_LAUNCH_H
#define GPU_COLOR_LAUNCH_H

#include "cvparity/color.h"
#include "gpu/runtime/stream.h"

typedef struct cvp_color_shape {
    const char *name;
    uint32_t threads; /* whole warps, and at most 256 */
} cvp_color_shape;

/* The call is validated. `from_blue` and `to_blue` say which of its formats begin with blue. */
CVP_INTERNAL void cvp_launch_color(cudaStream_t stream, const cvp_convert_color_args *call, bool from_blue,
                                   bool to_blue, const cvp_color_shape *shape);

#endif
