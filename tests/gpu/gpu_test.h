/* What the tests that need a device share. */
#ifndef TESTS_GPU_GPU_TEST_H
#define TESTS_GPU_GPU_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "gpu/runtime/context.h"

enum { EXIT_SKIPPED = 77 };

#define assert_ok(call) assert_string_equal((call).message, "")
#define assert_cuda(call) assert_int_equal((call), cudaSuccess)

static inline void assert_refused(cvp_status status, cvp_code code, const char *word) {
    if (status.code != code || !strstr(status.message, word))
        fail_msg("expected code %d and \"%s\", but got %d: \"%s\"", code, word, status.code, status.message);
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
