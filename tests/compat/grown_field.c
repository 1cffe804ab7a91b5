/* Gives the grown library's appended fields a behaviour: a call in which one is not zero fails, and says so. */
#include <inttypes.h>
#include <string.h>

#include "core/base/base.h"

/* The linker's --wrap sends every call of cvp_load_args here. */
cvp_status __real_cvp_load_args(void *to, size_t size, size_t oldest_size, const void *from);

cvp_status __wrap_cvp_load_args(void *to, size_t size, size_t oldest_size, const void *from) {
    memset(to, 0x5a, size); /* so that a field which is never written cannot be zero by luck */
    CVP_TRY(__real_cvp_load_args(to, size, oldest_size, from));
    int64_t appended;
    memcpy(&appended, (const uint8_t *)to + size - sizeof appended, sizeof appended);
    return appended == 0 ? cvp_ok() : cvp_fail(CVP_IO_ERROR, "the appended field is %" PRId64, appended);
}
