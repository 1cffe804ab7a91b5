#include "harness/base/quote.h"

#include <ctype.h>
#include <iconv.h>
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
    enum { LONGEST_CHARACTER = 4, FIRST_AFTER_CONTROLS = 0xa0, LAST_CHARACTER = 0x10ffff };
    if (isascii(*text))
        return !iscntrl((uint8_t)*text);
    iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)decoder == -1)
        return 0;
    wchar_t code = 0;
    char bytes[LONGEST_CHARACTER], *from = bytes, *to = (char *)&code;
    size_t left = strnlen(text, sizeof bytes), room = sizeof code;
    memcpy(bytes, text, left);
    iconv(decoder, &from, &left, &to, &room);
    iconv_close(decoder);
    const bool is_printable =
        code >= FIRST_AFTER_CONTROLS && code <= LAST_CHARACTER && code != 0xfffe && code != 0xffff;
    return is_printable ? (size_t)(from - bytes) : 0;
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

/* A question mark could begin a trigraph. */
void put_c_string(FILE *stream, const char *text) {
    fputc('"', stream);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        fprintf(stream, *c < ' ' || *c > '~' || strchr("\"\\?", *c) ? "\\%03o" : "%c", *c);
    fputc('"', stream);
}
