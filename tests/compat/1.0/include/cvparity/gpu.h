/* The context that GPU routines run in. Use one per thread; contexts share nothing.
 *
 * A call clears any CUDA error that is pending on its thread. Graphs captured from a context use its scratch memory, so
 * their replays must be ordered with each other and with the context's other work. */
#ifndef CVPARITY_GPU_H
#define CVPARITY_GPU_H

#include <stdint.h>

#include "cvparity/status.h"

typedef struct cvp_gpu_context cvp_gpu_context;

/* Creates a context with a non-blocking stream of its own. */
CVP_API cvp_status cvp_gpu_create(int32_t device, cvp_gpu_context **context);

/* Creates a context on the caller's cudaStream_t, which must outlive it. NULL is the default stream. */
CVP_API cvp_status cvp_gpu_create_on_stream(int32_t device, void *stream, cvp_gpu_context **context);

/* Waits for the context's work and frees its scratch memory. Graphs captured from it must not run afterwards. */
CVP_API void cvp_gpu_destroy(cvp_gpu_context *context);

/* The context's cudaStream_t. */
CVP_API void *cvp_gpu_stream(const cvp_gpu_context *context);

/* Waits for everything enqueued on the context's stream. */
CVP_API cvp_status cvp_gpu_synchronize(cvp_gpu_context *context);

/* Makes later calls use the named kernel variant, such as "tiled-64x128". NULL or "auto" restores the default.
 * A routine that has no variant of that name returns CVP_UNSUPPORTED. */
CVP_API cvp_status cvp_gpu_set_variant(cvp_gpu_context *context, const char *variant);

/* Makes later calls consult the dispatch table in this CSV file before the built-in one; NULL removes it. A table with
 * a fault is refused with its line, and the earlier one stays. A context begins with the table that the environment
 * variable CVPARITY_TABLE names, if any. Reserve again afterwards, since variants differ in scratch memory. */
CVP_API cvp_status cvp_gpu_load_table(cvp_gpu_context *context, const char *path);

/* Validates a call and allocates its scratch memory without running it, so that the call itself only enqueues.
 * `routine` is a name such as "knn", and `args` points to that routine's argument struct. */
CVP_API cvp_status cvp_gpu_reserve(cvp_gpu_context *context, const char *routine, const void *args);

/* Bytes of device memory that the context holds. */
CVP_API int64_t cvp_gpu_scratch_bytes(const cvp_gpu_context *context);

#endif
