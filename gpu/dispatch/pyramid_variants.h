/* The variants of the pyramid routines. Both functions give 0 if no variant has the name. */
#ifndef GPU_DISPATCH_PYRAMID_VARIANTS_H
#define GPU_DISPATCH_PYRAMID_VARIANTS_H

#include "core/base/base.h"

enum { CVP_MOST_FUSED_LAYERS = 5 };

/* The layers that one launch of pyramid_build makes. */
CVP_INTERNAL int32_t cvp_pyramid_fused_layers(const char *name);

/* The rows that one thread of pyramid_layer makes: at most 8. */
CVP_INTERNAL int32_t cvp_pyramid_thread_rows(const char *name);

#endif
