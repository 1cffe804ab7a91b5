#include "harness/base/quote.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "harness/base/memory.h"

void put_shell_word(FILE *stream, const char *text) {
    const char *odd = text;
    while (*odd && (isalnum((uint8_t)*odd) || strchr("/=._-+,:", *odd)))
        odd++;
    if (*text && !*odd) {
        fputs(text, stream);
        return;
    }
    fputc('\'', stream);
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\'", stream);
        fputc(*text, stream);
    }
    fputc('\'', stream);
}

char *shell_line(const char *const *words, int32_t count) {
    char *text = NULL;
    size_t size = 0;
    FILE *line = text_stream(&text, &size);
    for (int32_t i = 0; i < count; i++) {
        fputs(i ? " " : "", line);
        put_shell_word(line, words[i]);
    }
    fclose(line);
    return text;
}

/* The length of the UTF-8 character at `text`, or 0 if it is malformed, a control or no XML character. */
static size_t printable_length(const char *text) {
    const uint8_t lead = (uint8_t)*text;
    if (lead < 0x80)
        return lead >= ' ' && lead != 0x7f;
    const size_t length = lead >= 0xf8 ? 0 : lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 0;
    uint32_t code = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (((uint8_t)text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | ((uint8_t)text[i] & 0x3fU);
    }
    static const uint32_t least[] = {0, 0, 0xa0, 0x800, 0x10000};
    const int32_t excluded = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff || code > 0x10ffff;
    return code >= least[length] && !excluded ? length : 0;
}

/* Writes one character, or `otherwise` if it is not printable, and returns the bytes that it took. */
static size_t put_character(FILE *stream, const char *text, const char *otherwise) {
    const size_t length = printable_length(text);
    if (length == 0)
        fputs(otherwise, stream);
    fwrite(text, 1, length, stream);
    return length ? length : 1;
}

void put_xml_text(FILE *stream, const char *text) {
    while (*text) {
        if (strchr("<>&\"'\n\t", *text))
            fprintf(stream, "&#%d;", *text++);
        else
            text += put_character(stream, text, "?");
    }
}

void put_json_string(FILE *stream, const char *text) {
    fputc('"', stream);
    while (*text) {
        if ((uint8_t)*text < ' ' || strchr("\"\\\x7f", *text))
            fprintf(stream, "\\u%04x", (uint8_t)*text++);
        else
            text += put_character(stream, text, "\\ufffd");
    }
    fputc('"', stream);
}

void put_prometheus_string(FILE *stream, const char *text) {
    fputc('"', stream);
    while (*text) {
        if (*text == '"' || *text == '\\')
            fputc('\\', stream);
        text += put_character(stream, text, *text == '\n' ? "\\n" : "?");
    }
    fputc('"', stream);
}

static void put_code(FILE *stream, const char *text, bool in_table) {
    enum { RESERVE = 10 }; /* for the last character, the dots and the backticks */
    if (!*text)
        return;
    fputc('`', stream);
    char before = '\0';
    for (size_t written = 0; *text && written < MOST_MARKDOWN_SPAN - RESERVE;) {
        /* Parsers disagree on whether a bar after two backslashes ends the cell. */
        const char *escape = !in_table || *text != '|' ? "" : before == '\\' ? " \\" : "\\";
        fputs(escape, stream);
        before = *text;
        const size_t length = put_character(stream, *text == '`' ? "'" : text, isspace((uint8_t)*text) ? " " : "?");
        text += length;
        written += strlen(escape) + length;
    }
    fputs(*text ? "...`" : "`", stream);
}

void put_markdown_span(FILE *stream, const char *text) {
    put_code(stream, text, false);
}

void put_markdown_cell(FILE *stream, const char *text) {
    put_code(stream, text, true);
}

/* gnuplot runs backticks even inside quotes, so all but the plainest bytes are written in octal. */
void put_gnuplot_string(FILE *stream, const char *text) {
    fputc('"', stream);
    while (*text) {
        const size_t length = printable_length(text);
        if (length == 0)
            fputc('?', stream);
        for (size_t i = 0; i < length; i++) {
            const uint8_t byte = (uint8_t)text[i];
            fprintf(stream, isalpha(byte) || strchr(" /=-", byte) ? "%c" : "\\%03o", byte);
        }
        text += length ? length : 1;
    }
    fputc('"', stream);
}
