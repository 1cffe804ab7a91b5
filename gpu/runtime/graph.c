#include "gpu/runtime/graph.h"

#include <pthread.h>

/* Captures share it. It belongs to the process because CUDA's rule does. */
static pthread_rwlock_t captures = PTHREAD_RWLOCK_INITIALIZER;

cudaError_t cvp_synchronize_between_captures(void) {
    pthread_rwlock_wrlock(&captures);
    const cudaError_t error = cudaDeviceSynchronize();
    pthread_rwlock_unlock(&captures);
    return error;
}

static bool is_breach_of_capture(cudaError_t error) {
    return error == cudaErrorStreamCaptureInvalidated || error == cudaErrorStreamCaptureUnsupported ||
           error == cudaErrorStreamCaptureUnjoined || error == cudaErrorStreamCaptureImplicit ||
           error == cudaErrorStreamCaptureIsolation;
}

static cvp_status record(cudaStream_t stream, cvp_status (*enqueue)(const void *), const void *context,
                         cudaGraph_t *recorded) {
    CVP_TRY(cvp_cuda_status(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "starting a capture"));
    const cvp_status called = enqueue(context);
    const cudaError_t error = cudaStreamEndCapture(stream, recorded);
    const cvp_status ended = cvp_cuda_status(error, "ending a capture");
    /* The code is neither a refusal of the arguments nor a fault that ruins the device. */
    if (is_breach_of_capture(error))
        return cvp_fail(CVP_IO_ERROR,
                        "it cannot be captured in a graph (%s): `run` allocates, waits, or leaves work on another "
                        "stream; allocate in `prepare`, or set `synchronises`%s%s",
                        cudaGetErrorName(error), *called.message ? "; the backend said: " : "", called.message);
    return called.code != CVP_OK ? called : ended;
}

cvp_status cvp_capture_graph(cvp_platform *self, cvp_status (*enqueue)(const void *context), const void *context,
                             void **graph) {
    cudaGraph_t recorded = NULL;
    pthread_rwlock_rdlock(&captures);
    cvp_status status = record(self->stream, enqueue, context, &recorded);
    pthread_rwlock_unlock(&captures);

    cudaGraphExec_t executable = NULL;
    if (status.code == CVP_OK)
        status = cvp_cuda_status(cudaGraphInstantiateWithFlags(&executable, recorded, 0), "instantiating a graph");
    if (recorded)
        (void)cudaGraphDestroy(recorded);
    *graph = status.code == CVP_OK ? executable : NULL;
    return status;
}

cvp_status cvp_launch_graph(cvp_platform *self, void *graph) {
    return cvp_cuda_status(cudaGraphLaunch(graph, self->stream), "launching a graph");
}

/* CUDA keeps a graph that is still running until it ends. */
void cvp_free_graph(cvp_platform *self, void *graph) {
    (void)self;
    if (cudaGraphExecDestroy(graph) != cudaSuccess)
        (void)cudaGetLastError();
}
