#include <ctype.h>
#include <inttypes.h>

#include "harness/formats/raster.h"

/* A comment reads as the line end that closes it. */
static int32_t next_character(FILE *file) {
    int32_t c = getc_unlocked(file);
    if (c == '#')
        while (c != '\n' && c != '\r' && c != EOF)
            c = getc_unlocked(file);
    return c;
}

/* Also consumes the one space after the number. -1 if there is no number. */
static int64_t text_number(FILE *file) {
    int32_t c = next_character(file);
    while (isspace(c))
        c = next_character(file);
    int64_t value = -1;
    for (; isdigit(c) && value <= UINT32_MAX; c = next_character(file))
        value = 10 * cvp_max(value, 0) + (c - '0');
    return isspace(c) || c == EOF ? value : -1;
}

static int64_t binary_number(FILE *file, bool is_deep) {
    const int32_t high = is_deep ? getc_unlocked(file) : 0, low = getc_unlocked(file);
    return low == EOF ? -1 : 256 * high + low;
}

cvp_status decode_pgm(FILE *file, raster *r) {
    const int32_t kind = getc(file) == 'P' ? getc(file) : EOF;
    if (kind != '2' && kind != '5')
        return cvp_fail(CVP_BAD_ARGUMENT, "it is not a PNG, JPEG or .npy file, nor a PGM, which starts with P2 or P5");
    const int64_t cols = text_number(file), rows = text_number(file), white = text_number(file);
    if (cols < 0 || rows < 0 || white < 1 || white > UINT16_MAX)
        return cvp_fail(CVP_BAD_ARGUMENT, "its header is not a width, a height and a maxval from 1 to 65535");
    r->white = (uint32_t)white;
    /* In text a space parts the numbers, and the last needs none. */
    const double pixels = (double)rows * (double)cols;
    CVP_TRY(raster_open(r, rows, cols, file, kind == '2' ? 2 * pixels - 1 : white > UINT8_MAX ? 2 * pixels : pixels));

    for (int64_t row = 0; row < rows; row++)
        for (int64_t col = 0; col < cols; col++) {
            const int64_t value = kind == '2' ? text_number(file) : binary_number(file, white > UINT8_MAX);
            if (value < 0 && feof(file))
                return cvp_fail(CVP_BAD_ARGUMENT, "it is cut short");
            if (value < 0 || value > white)
                return cvp_fail(CVP_BAD_ARGUMENT,
                                "the pixel at x %" PRId64 ", y %" PRId64 " is not a number from 0 to %" PRId64, col,
                                row, white);
            raster_put(r, row, col, &(uint32_t){(uint32_t)value});
        }
    int32_t after = next_character(file);
    while (isspace(after))
        after = next_character(file);
    return after == EOF ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "more follows its last pixel; give one picture a file");
}
