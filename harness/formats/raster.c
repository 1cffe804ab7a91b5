#include "harness/formats/raster.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/formats/stream.h"

enum { MOST_SIDE = 1000000, MOST_PIXELS = 1 << 30, EXIF_ORIENTATION = 0x112, EXIF_ENTRY_BYTES = 12 };

cvp_status raster_open(raster *r, int64_t rows, int64_t cols, FILE *file, double least_bytes) {
    if (rows < 1 || cols < 1 || rows > MOST_SIDE || cols > MOST_SIDE || rows * cols > MOST_PIXELS)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "its header claims %" PRId64 " x %" PRId64 " pixels; a side has 1 to %d, and all at most %d",
                        cols, rows, MOST_SIDE, MOST_PIXELS);
    if (stream_lacks(file, least_bytes))
        return cvp_fail(CVP_BAD_ARGUMENT, "it is cut short of the %" PRId64 " x %" PRId64 " pixels that it claims",
                        cols, rows);
    return host_matrix("the picture", cvp_mat_view(NULL, rows, cols, 1, CVP_U8, CVP_HOST), &r->grey);
}

/* Of 16 bits the upper 8 are kept, as OpenCV does. */
static uint32_t to_8_bits(uint32_t value, uint32_t white) {
    return white == UINT8_MAX ? value : white == UINT16_MAX ? value >> 8 : (value * UINT8_MAX + white / 2) / white;
}

void raster_put(const raster *r, int64_t row, int64_t col, const uint32_t *values, int32_t channels, uint32_t white) {
    const uint32_t red = values[0], green = values[channels / 2], blue = values[channels - 1];
    const uint32_t grey =
        (9798 * to_8_bits(red, white) + 19235 * to_8_bits(green, white) + 3735 * to_8_bits(blue, white) + 16384) >> 15;
    const bool would_vanish = r->is_mask && grey == 0 && (red | green | blue) != 0;
    ((uint8_t *)cvp_row(&r->grey, row))[col] = (uint8_t)(would_vanish ? 1 : grey);
}

/* 0 beyond the end of the data. */
static size_t exif_number(const uint8_t *exif, size_t size, size_t at, size_t bytes) {
    size_t value = 0;
    for (size_t i = 0; i < bytes && at + bytes <= size; i++)
        value = value << 8 | exif[at + (exif[0] == 'M' ? i : bytes - 1 - i)];
    return value;
}

void raster_read_exif(raster *r, const uint8_t *exif, size_t size) {
    if (exif_number(exif, size, 2, 2) != 42)
        return;
    const size_t directory = exif_number(exif, size, 4, 4), count = exif_number(exif, size, directory, 2);
    for (size_t i = 0; i < count; i++) {
        const size_t entry = directory + 2 + i * EXIF_ENTRY_BYTES, value = exif_number(exif, size, entry + 8, 2);
        if (exif_number(exif, size, entry, 2) == EXIF_ORIENTATION && value <= 8)
            r->orientation = (int32_t)value;
    }
}

cvp_status raster_set_upright(raster *r) {
    const int32_t o = r->orientation;
    if (o <= 1)
        return cvp_ok();
    const cvp_mat stored = r->grey;
    const bool transposed = o >= 5;
    const bool from_right = o == 2 || o == 3 || o == 7 || o == 8, from_bottom = o == 3 || o == 4 || o == 6 || o == 7;
    const cvp_mat shape = transposed ? cvp_mat_view(NULL, stored.cols, stored.rows, 1, CVP_U8, CVP_HOST) : stored;
    const cvp_status status = host_matrix("the picture", shape, &r->grey);
    for (int64_t row = 0; status.code == CVP_OK && row < stored.rows; row++) {
        const uint8_t *pixels = cvp_row(&stored, from_bottom ? stored.rows - 1 - row : row);
        for (int64_t col = 0; col < stored.cols; col++)
            ((uint8_t *)cvp_row(&r->grey, transposed ? col : row))[transposed ? row : col] =
                pixels[from_right ? stored.cols - 1 - col : col];
    }
    free(stored.data);
    return status;
}
