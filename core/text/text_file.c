#include "core/text/text_file.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

char *cvp_next_line(char *line) {
    line += strcspn(line, "\r\n");
    line += *line == '\r';
    return line + (*line == '\n');
}

cvp_status cvp_at_line(const char *source, int64_t line, cvp_status status) {
    return status.code == CVP_OK ? status
                                 : cvp_fail(status.code, "'%s', line %" PRId64 ": %s", source, line, status.message);
}

static cvp_status no_memory(const char *source) {
    return cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for the text of '%s'", source);
}

/* For a fault at which the text ends early. */
static cvp_status fail_at_end(const char *source, char *text, const char *cause) {
    int64_t line = 1;
    for (; text[strcspn(text, "\r\n")]; text = cvp_next_line(text))
        line++;
    return cvp_at_line(source, line, cvp_fail(CVP_BAD_ARGUMENT, "%s; save the file as CSV or text in UTF-8", cause));
}

bool cvp_has_utf16_mark(const char *bytes) {
    return strncmp(bytes, "\xFF\xFE", 2) == 0 || strncmp(bytes, "\xFE\xFF", 2) == 0;
}

static cvp_status from_utf16(const char *source, char **text, size_t *size) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is UTF-16, which this system cannot convert; save it as UTF-8", source);
    size_t room = *size / 2 * 3, left = *size;
    char *converted = malloc(room + 1), *from = *text, *to = converted;
    if (converted)
        iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    if (!converted)
        return no_memory(source);
    *to = '\0';
    free(*text);
    *text = converted;
    *size = (size_t)(to - converted);
    return left == 0 ? cvp_ok() : fail_at_end(source, converted, "its UTF-16 is damaged or cut short");
}

/* `*text` holds `size` bytes and a terminator. Other text is passed on as it is, since a stored run may hold any bytes
 * that a plug-in or a path had. */
static cvp_status decode(const char *source, char **text, size_t size) {
    if (cvp_has_utf16_mark(*text))
        CVP_TRY(from_utf16(source, text, &size));
    if (strlen(*text) != size)
        return fail_at_end(source, *text, "this is not UTF-8 text, since it has a zero byte");
    if (strncmp(*text, "\xEF\xBB\xBF", 3) == 0)
        memmove(*text, *text + 3, size - 2);
    return cvp_ok();
}

static cvp_status free_if_failed(cvp_status status, char **text) {
    if (status.code != CVP_OK) {
        free(*text);
        *text = NULL;
    }
    return status;
}

cvp_status cvp_text_decode(const char *source, const char *bytes, size_t size, char **text) {
    *text = calloc(size + 1, 1);
    if (!*text)
        return no_memory(source);
    if (size > 0)
        memcpy(*text, bytes, size);
    return free_if_failed(decode(source, text, size), text);
}

static cvp_status unreadable(const char *path) {
    return cvp_fail(CVP_BAD_ARGUMENT, "cannot read '%s': %s", path, strerror(errno));
}

/* A pipe does not tell its size beforehand. */
static cvp_status read_all(FILE *file, const char *path, int32_t most_mib, char **text) {
    const int64_t most = (int64_t)most_mib << 20;
    struct stat found;
    int64_t expected = fstat(fileno(file), &found) == 0 && S_ISREG(found.st_mode) ? found.st_size : 0;
    for (int64_t size = 0; cvp_max(expected, size) <= most; expected = cvp_min(2 * size + 4096, most)) {
        char *larger = realloc(*text, (size_t)expected + 2);
        if (!larger)
            return no_memory(path);
        *text = larger;
        size += (int64_t)fread(*text + size, 1, (size_t)(expected + 1 - size), file);
        (*text)[size] = '\0';
        if (ferror(file))
            return unreadable(path);
        if (feof(file))
            return decode(path, text, (size_t)size);
    }
    return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is too large: the limit for such a file is %d MiB", path, most_mib);
}

cvp_status cvp_text_read_stream(FILE *file, const char *path, int32_t most_mib, char **text) {
    *text = NULL;
    return free_if_failed(read_all(file, path, most_mib, text), text);
}

cvp_status cvp_text_read(const char *path, int32_t most_mib, char **text) {
    *text = NULL;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return unreadable(path);
    const cvp_status status = cvp_text_read_stream(file, path, most_mib, text);
    fclose(file);
    return status;
}
