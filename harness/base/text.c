#include "harness/base/text.h"

#include <ctype.h>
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

bool has_word(const char *list, const char *word) {
    for (size_t length; *list; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        if (length == strlen(word) && strncmp(list, word, length) == 0)
            return true;
    }
    return false;
}

void hide_controls(char *text) {
    for (; *text; text++)
        if (iscntrl((uint8_t)*text))
            *text = '?';
}
