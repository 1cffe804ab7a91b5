#include "core/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

cvp_status cvp_describe(const char *format, ...) {
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    cvp_status status = cvp_ok();
    const size_t length = strlen(text);
    if (length < sizeof status.message) {
        memcpy(status.message, text, length + 1);
    } else {
        /* The cause comes last, after what may be a very long path: drop the middle. */
        const int32_t kept = (int32_t)sizeof status.message / 2 - 4;
        snprintf(status.message, sizeof status.message, "%.*s ... %.*s", kept, text, kept, text + length - kept);
    }
    return status;
}
