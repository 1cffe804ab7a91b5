/* The Gaussian weights of orientation and description, which kernels receive as parameters. */
#ifndef GPU_SURF_DESCRIBE_WEIGHTS_H
#define GPU_SURF_DESCRIBE_WEIGHTS_H

#include "gpu/surf/describe_launch.h"

CVP_INTERNAL cvp_disc cvp_make_disc(void);
CVP_INTERNAL cvp_gradient_weights cvp_make_gradient_weights(void);

#endif
