/* The platform of backends that run on the CPU. */
#ifndef HARNESS_ENGINE_CALLS_HOST_PLATFORM_H
#define HARNESS_ENGINE_CALLS_HOST_PLATFORM_H

#include "core/base/platform.h"

/* Less data than this is not worth waking threads for. */
enum { PARALLEL_BYTES = 1 << 18 };

typedef struct host_platform {
    cvp_platform table;
    double started;
} host_platform;

cvp_platform *open_host_platform(void);

/* For the table of a platform that begins with a host_platform. */
cvp_platform host_functions(void);

cvp_difference difference_between(const uint8_t *a, const uint8_t *b, int64_t bytes);

/* Between two host views of one shape. */
void copy_rows(const cvp_mat *to, const cvp_mat *from);

double monotonic_seconds(void);

#endif
