#include "harness/cli/tracking.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>

#include "harness/engine/memory.h"
#include "harness/io/paths.h"

cvp_status read_history_aloud(const char *folder, history *h) {
    CVP_TRY(history_read(folder, h));
    for (int32_t i = 0; i < h->left_out_count; i++)
        print_line(stderr, "cvparity: warning: '%s' is left out of the history: %s", h->left_out[i].name,
                   h->left_out[i].reason);
    return cvp_ok();
}

void print_line(FILE *stream, const char *format, ...) {
    char *text = NULL;
    size_t size = 0;
    FILE *line = text_stream(&text, &size);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(line, format, arguments);
    va_end(arguments);
    fclose(line);
    for (size_t i = 0; i < size; i++)
        if (iscntrl((uint8_t)text[i]))
            text[i] = '?';
    fprintf(stream, "%s\n", text);
    free(text);
}

void print_environment(FILE *stream, const environment_changes *changes) {
    for (const fact_change *change = changes->items; change < changes->items + changes->count; change++)
        print_line(stream, "  %s changed: %s -> %s", change->key, *change->before ? change->before : "(none)",
                   *change->after ? change->after : "(none)");
}

cvp_status flush_output(void) {
    return fflush(stdout) == 0 && !ferror(stdout) ? cvp_ok() : io_failure("write", "standard output");
}
