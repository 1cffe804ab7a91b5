#include "harness/io/quote.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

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

void put_xml_text(FILE *stream, const char *text) {
    while (*text) {
        const size_t length = printable_length(text);
        if (strchr("<>&\"'\n\t", *text))
            fprintf(stream, "&#%d;", *text);
        else if (length == 0)
            fputc('?', stream);
        else
            fwrite(text, 1, length, stream);
        text += length ? length : 1;
    }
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
