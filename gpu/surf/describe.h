/* Orientation and description, as the whole pipeline and the stage routines enqueue them. */
#ifndef GPU_SURF_DESCRIBE_H
#define GPU_SURF_DESCRIBE_H

#include "core/base/view.h"
#include "cvparity/surf.h"
#include "gpu/runtime/chain.h"
#include "gpu/runtime/context.h"
#include "gpu/surf/variants.h"

/* All views are on the device. `integral` need not be given if settings.upright is set. */
typedef struct cvp_describe_job {
    cvp_surf_settings settings;
    const cvp_describe_shape *shape;
    cvp_mat image, integral;
    /* Keypoints to filter, orient and copy into `found`: the first min(*given_count, rows), or all rows if
     * `given_count` is NULL. If `given` is left out, `found` already holds detected keypoints and their count, with
     * unused rows zero; none of those can be dropped, and their angles are set in place. */
    cvp_mat given;
    const int32_t *given_count;
    cvp_surf_features found; /* descriptors are written if given, unused rows too */
} cvp_describe_job;

/* Reads sizes and settings only, so it may be asked before the views have memory. */
CVP_INTERNAL int64_t cvp_describe_scratch_bytes(const cvp_gpu_limits *limits, const cvp_describe_job *job);

/* `scratch` is aligned to 256 bytes, with any contents. */
CVP_INTERNAL void cvp_enqueue_description(const cvp_gpu_context *context, cvp_chain chain, const cvp_describe_job *job,
                                          void *scratch);

#endif
