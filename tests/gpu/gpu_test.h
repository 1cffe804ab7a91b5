/* What the tests that need a device share. */
#ifndef TESTS_GPU_GPU_TEST_H
#define TESTS_GPU_GPU_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include <cmocka.h>

#include "gpu/runtime/context.h"

enum { EXIT_SKIPPED = 77 };

#define assert_ok(call) assert_string_equal((call).message, "")
#define assert_cuda(call) assert_int_equal((call), cudaSuccess)

static inline void assert_refused(cvp_status status, cvp_code code, const char *word) {
    if (status.code != code || !strstr(status.message, word))
        fail_msg("expected code %d and \"%s\", but got %d: \"%s\"", code, word, status.code, status.message);
}

/* Ends a capture. `status` is that of the captured calls, judged only once the stream is usable again. */
static inline cudaGraphExec_t finish_capture(cudaStream_t stream, cvp_status status) {
    cudaGraph_t graph = NULL;
    const cudaError_t ended = cudaStreamEndCapture(stream, &graph);
    assert_ok(status);
    assert_cuda(ended);
    cudaGraphExec_t executable = NULL;
    assert_cuda(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    assert_cuda(cudaGraphDestroy(graph));
    return executable;
}

static inline int open_context(void **state) {
    cvp_gpu_context *context = NULL;
    assert_ok(cvp_gpu_create(0, &context));
    *state = context;
    return 0;
}

static inline int close_context(void **state) {
    cvp_gpu_destroy(*state);
    return 0;
}

static inline void CUDART_CB pause_briefly(void *unused) {
    (void)unused;
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
}

/* Delays what is queued next, so that a call that fails to wait for it is caught. */
static inline void stall(cvp_gpu_context *context) {
    assert_cuda(cudaLaunchHostFunc(cvp_gpu_stream(context), pause_briefly, NULL));
}

/* Also prints the reason. */
static inline bool device_is_absent(void) {
    cvp_gpu_context *context = NULL;
    const cvp_status status = cvp_gpu_create(0, &context);
    cvp_gpu_destroy(context);
    if (status.code == CVP_NO_DEVICE)
        printf("The GPU was not tested: %s\n", status.message);
    return status.code == CVP_NO_DEVICE;
}

#endif
