/* What routines need from their context. */
#ifndef GPU_RUNTIME_CONTEXT_H
#define GPU_RUNTIME_CONTEXT_H

#include <cuda_runtime_api.h>

#include "core/base/base.h"
#include "core/contracts/contract.h"
#include "cvparity/gpu.h"
#include "gpu/dispatch/table_set.h"
#include "gpu/runtime/chain.h"

typedef struct cvp_gpu_limits {
    int32_t architecture; /* 90 for sm_90 */
    int32_t multiprocessors;
    int32_t shared_bytes_per_block; /* with opt-in */
    int32_t compiled_architecture;  /* of the code that the device runs, which may be older */
    bool overlaps_launches;
} cvp_gpu_limits;

struct cvp_gpu_context {
    int32_t device;
    cudaStream_t stream;
    bool owns_stream;
    cvp_gpu_limits limits;
    char variant[48]; /* empty: the tables choose */
    bool reserving;   /* inside cvp_gpu_reserve: a routine takes its scratch, then returns without launching */
    struct cvp_scratch_block *scratch;
    int64_t refused_bytes; /* the least scratch memory that a matcher could not get; 0 if none */
    int64_t *refusals; /* while this is set, cvp_gpu_scratch keeps such a size there, and does not ask for as much */
    cvp_table_set tables;
};

static inline cvp_chain cvp_gpu_chain(const cvp_gpu_context *context) {
    const cvp_chain chain = {context->stream, context->limits.overlaps_launches};
    return chain;
}

/* Runs `enqueue` with the context's device current, then restores the caller's. Refuses a NULL context, and reports a
 * failed launch. Every public routine goes through this. */
CVP_INTERNAL cvp_status cvp_gpu_enter(cvp_gpu_context *context, cvp_status (*enqueue)(cvp_gpu_context *, const void *),
                                      const void *call);

/* Whether it has warpgroups costs a call to find, and is false. */
CVP_INTERNAL cvp_card cvp_card_of(const cvp_gpu_limits *limits);

/* What cvp_choose needs for a call in this context, with that card. */
CVP_INTERNAL cvp_status cvp_gpu_dispatch(cvp_gpu_context *context, cvp_dispatch *dispatch);

/* For a family whose variants all run every call. Gives one of its shapes, and refuses an unknown name. */
CVP_INTERNAL cvp_status cvp_gpu_choose(cvp_gpu_context *context, cvp_features features, const void **shape);

/* At least `bytes` of device memory, aligned to 256, with any contents, for this call's kernels. Ask once per call. */
CVP_INTERNAL cvp_status cvp_gpu_scratch(cvp_gpu_context *context, int64_t bytes, void **data);

/* Tries ever leaner ways to enqueue a call, until one gets its scratch memory. */
typedef cvp_status cvp_attempts(const void *call);

/* Runs the attempts, at first without asking for a size that is known to be refused. So a call that has run or been
 * reserved allocates nothing again. */
CVP_INTERNAL cvp_status cvp_gpu_fit(cvp_gpu_context *context, cvp_attempts *attempts, const void *call);

/* A CUDA error as a status. It also clears the runtime's pending error, so that the next call starts clean. */
CVP_INTERNAL cvp_status cvp_cuda_status(cudaError_t error, const char *doing);

#endif
