/* Blocking copies that are fast for large pageable buffers. The driver stages those on one thread; here all threads
 * fill or drain one pinned buffer while the device works on the other. */
#ifndef GPU_RUNTIME_BOUNCE_H
#define GPU_RUNTIME_BOUNCE_H

#include "gpu/runtime/copy.h"

enum { CVP_BOUNCE_BYTES = 16 << 20 }; /* of each buffer */

/* Start from all zero. The buffers are made on first use. */
typedef struct cvp_bounce {
    void *buffer[2];
    cudaEvent_t idle[2]; /* the device has finished with the buffer */
    void *small;
    bool takes_small_copies; /* for the driver stages those of all threads in one place */
} cvp_bounce;

/* As cvp_enqueue_copy, and then waits for the stream. */
cudaError_t cvp_bounce_copy(cvp_bounce *bounce, cudaStream_t stream, const cvp_mat *to, const cvp_mat *from);

void cvp_bounce_free(cvp_bounce *bounce);

#endif
