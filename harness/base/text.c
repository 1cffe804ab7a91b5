#include "harness/base/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

short_text number_text(double value) {
    short_text shown = {""};
    if (value == floor(value) && fabs(value) < 1e15)
        snprintf(shown.text, sizeof shown.text, "%.0f", value);
    else
        for (int32_t digits = 1; digits <= 17 && strtod(shown.text, NULL) != value; digits++)
            snprintf(shown.text, sizeof shown.text, "%.*g", digits, value);
    return shown;
}

void append_text(char *buffer, size_t size, const char *format, ...) {
    const size_t used = strlen(buffer);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer + used, size - used, format, arguments);
    va_end(arguments);
}
