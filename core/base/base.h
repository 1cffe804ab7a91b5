/* Small things that every layer uses, from C and from CUDA C++. */
#ifndef CORE_BASE_BASE_H
#define CORE_BASE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cvparity/status.h"

#ifdef __cplusplus
#define CVP_INTERNAL extern "C"
#else
#define CVP_INTERNAL
#endif

#define CVP_COUNT(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))

/* Returns from the calling function unless the expression's status is CVP_OK. */
#define CVP_TRY(expression)                                                                                            \
    do {                                                                                                               \
        const cvp_status tried = (expression);                                                                         \
        if (tried.code != CVP_OK)                                                                                      \
            return tried;                                                                                              \
    } while (0)

static inline cvp_status cvp_ok(void) {
    const cvp_status status = {CVP_OK, ""};
    return status;
}

CVP_INTERNAL cvp_status cvp_describe(const char *format, ...) __attribute__((format(printf, 1, 2)));

static inline cvp_status cvp_with_code(cvp_code code, cvp_status status) {
    status.code = code;
    return status;
}

/* A status with a printf message. In two steps, because static analysers cannot follow a code through varargs. */
#define cvp_fail(code, ...) cvp_with_code(code, cvp_describe(__VA_ARGS__))

static inline int64_t cvp_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t cvp_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t cvp_ceil_div(int64_t value, int64_t step) {
    return (value + step - 1) / step;
}

static inline int64_t cvp_round_up(int64_t value, int64_t step) {
    return cvp_ceil_div(value, step) * step;
}

#endif
