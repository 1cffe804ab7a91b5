/* The platform's graphs. */
#ifndef GPU_RUNTIME_GRAPH_H
#define GPU_RUNTIME_GRAPH_H

#include "core/base/platform.h"
#include "gpu/runtime/context.h"

/* As capture, launch_graph and free_graph of cvp_platform. */
cvp_status cvp_capture_graph(cvp_platform *self, cvp_status (*enqueue)(const void *context), const void *context,
                             void **graph);
cvp_status cvp_launch_graph(cvp_platform *self, void *graph);
void cvp_free_graph(cvp_platform *self, void *graph);

/* Waits for the device at a moment when no platform captures, since waiting would spoil another thread's capture. */
cudaError_t cvp_synchronize_between_captures(void);

#endif
