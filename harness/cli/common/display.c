#include "harness/cli/common/display.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/base/text.h"

void print_line(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = vformat_text(format, arguments);
    va_end(arguments);
    hide_controls(text);
    fprintf(stream, "%s\n", text);
    free(text);
}

finding printable(finding f) {
    hide_controls(f.detail);
    return f;
}

cvp_status flush_output(void) {
    return fflush(stdout) == 0 && !ferror(stdout) ? cvp_ok() : io_failure("write", "standard output");
}

void progress_show(int64_t done, int64_t total, double elapsed_seconds, const char *current) {
    struct winsize terminal;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0)
        return;
    short_text line = {""};
    append_text(line.text, sizeof line.text, "[%" PRId64 "/%" PRId64 ", %.0f s", done + 1, total, elapsed_seconds);
    if (done > 0 && elapsed_seconds >= 1)
        append_text(line.text, sizeof line.text, ", about %.0f s left",
                    elapsed_seconds * (double)(total - done) / (double)done);
    append_text(line.text, sizeof line.text, "] %s", current);
    fflush(stdout);
    fprintf(stderr, "\r%.*s\033[K", (terminal.ws_col ? terminal.ws_col : 80) - 1, line.text);
}

void progress_clear(void) {
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}
