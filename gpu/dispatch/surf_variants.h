/* The whole pipeline's variants: each pairs a shape of the detector with one of the descriptor. */
#ifndef GPU_DISPATCH_SURF_VARIANTS_H
#define GPU_DISPATCH_SURF_VARIANTS_H

#include "core/base/base.h"

typedef struct cvp_surf_shape {
    const char *name;
    const char *detect; /* a name of cvp_detect_variant */
    int32_t describe;   /* an index of cvp_describe_variant */
} cvp_surf_shape;

/* NULL if no variant has the name. */
CVP_INTERNAL const cvp_surf_shape *cvp_surf_shape_for(const char *name);

#endif
