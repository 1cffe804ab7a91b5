#include "core/base/base.h"

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

cvp_status cvp_describe(const char *format, ...) {
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    /* Numbers get a decimal point whatever the host program's locale. This changes only the present thread's. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), hosts = uselocale(plain);
    vsnprintf(text, sizeof text, format, arguments);
    uselocale(hosts);
    if (plain)
        freelocale(plain);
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
