/* A context's scratch memory. Routines take it with cvp_gpu_scratch. */
#ifndef GPU_RUNTIME_SCRATCH_H
#define GPU_RUNTIME_SCRATCH_H

#include "gpu/runtime/context.h"

/* Frees every block. The context's work must be complete. */
void cvp_release_scratch(cvp_gpu_context *context);

#endif
