/* SURF is a dozen kernels, most of them short, so their launches are chained. */
#ifndef GPU_SURF_CHAIN_H
#define GPU_SURF_CHAIN_H

#include "gpu/common/chain.h"
#include "gpu/match/launch.h"
#include "gpu/runtime/context.h"

static inline cvp_status cvp_surf_chain(const cvp_gpu_context *context, cvp_chain *chain) {
    int32_t architecture = 0;
    CVP_TRY(cvp_compiled_architecture(&architecture));
    *chain = cvp_chain_on(context->stream, architecture);
    return cvp_ok();
}

#endif
