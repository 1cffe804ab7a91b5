#include "harness/formats/raster.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/formats/stream.h"

enum { MOST_SIDE = 1000000, MOST_PIXELS = 1 << 30, EXIF_ORIENTATION = 0x112, EXIF_ENTRY_BYTES = 12 };

static bool is_usual_size(int64_t rows, int64_t cols) {
    return rows >= 1 && cols >= 1 && rows <= MOST_SIDE && cols <= MOST_SIDE && rows * cols <= MOST_PIXELS;
}

bool picture_holds(const cvp_mat *mat) {
    return (mat->type == CVP_U8 || mat->type == CVP_U16) && mat->channels != 2 && is_usual_size(mat->rows, mat->cols);
}

static int32_t channels_wanted(const raster *r) {
    switch (r->colours) {
    case PICTURE_GREY:
        return 1;
    case PICTURE_OWN_COLOURS:
        return r->channels == 2 ? 4 : r->channels;
    case PICTURE_RGB:
    case PICTURE_BGR:
        return 3;
    case PICTURE_RGB_OR_RGBA:
    case PICTURE_BGR_OR_BGRA:
        return r->channels % 2 == 0 ? 4 : 3;
    default:
        return 4;
    }
}

cvp_status raster_open(raster *r, int64_t rows, int64_t cols, FILE *file, double least_bytes) {
    if (!is_usual_size(rows, cols))
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "its header claims %" PRId64 " x %" PRId64 " pixels; a side has 1 to %d, and all at most %d",
                        cols, rows, MOST_SIDE, MOST_PIXELS);
    if (stream_lacks(file, least_bytes))
        return cvp_fail(CVP_BAD_ARGUMENT, "it is cut short of the %" PRId64 " x %" PRId64 " pixels that it claims",
                        cols, rows);
    const cvp_type type = r->use == PICTURE_ANY_DEPTH && r->white > UINT8_MAX ? CVP_U16 : CVP_U8;
    return host_matrix("the picture", cvp_mat_view(NULL, rows, cols, channels_wanted(r), type, CVP_HOST), &r->image);
}

/* Of 16 bits the upper 8 are kept, as OpenCV does. */
static uint32_t to_8_bits(uint32_t value, uint32_t white) {
    if (white == UINT8_MAX)
        return value;
    return white == UINT16_MAX ? value >> 8 : (value * UINT8_MAX + white / 2) / white;
}

static uint32_t grey_of(uint32_t red, uint32_t green, uint32_t blue) {
    enum { RED_WEIGHT = 9798, GREEN_WEIGHT = 19235, BLUE_WEIGHT = 3735, ALL_WEIGHTS = 1 << 15 };
    return (RED_WEIGHT * red + GREEN_WEIGHT * green + BLUE_WEIGHT * blue + ALL_WEIGHTS / 2) / ALL_WEIGHTS;
}

static void put_colour(const raster *r, int64_t row, int64_t col, const uint32_t *values) {
    const bool is_colour = r->channels >= 3;
    const bool is_blue_first =
        r->colours == PICTURE_BGR || r->colours == PICTURE_BGRA || r->colours == PICTURE_BGR_OR_BGRA;
    const uint32_t red = values[0], green = values[is_colour ? 1 : 0], blue = values[is_colour ? 2 : 0];
    const uint32_t opaque = r->image.type == CVP_U16 ? UINT16_MAX : r->white;
    const uint32_t alpha = r->channels % 2 == 0 ? values[r->channels - 1] : opaque;
    const uint32_t pixel[] = {is_blue_first ? blue : red, green, is_blue_first ? red : blue, alpha};
    for (int32_t channel = 0; channel < r->image.channels && channel < CVP_COUNT(pixel); channel++) {
        const int64_t index = col * r->image.channels + channel;
        if (r->image.type == CVP_U16)
            ((uint16_t *)cvp_row(&r->image, row))[index] = (uint16_t)pixel[channel];
        else
            ((uint8_t *)cvp_row(&r->image, row))[index] = (uint8_t)to_8_bits(pixel[channel], r->white);
    }
}

void raster_put(const raster *r, int64_t row, int64_t col, const uint32_t *values) {
    if (r->image.channels > 1) {
        put_colour(r, row, col, values);
        return;
    }
    const bool is_colour = r->channels >= 3;
    const uint32_t red = values[0], green = values[is_colour ? 1 : 0], blue = values[is_colour ? 2 : 0];
    if (r->image.type == CVP_U16) {
        ((uint16_t *)cvp_row(&r->image, row))[col] = (uint16_t)grey_of(red, green, blue);
        return;
    }
    const uint32_t grey = grey_of(to_8_bits(red, r->white), to_8_bits(green, r->white), to_8_bits(blue, r->white));
    const bool would_vanish = r->use == PICTURE_MASK && grey == 0 && (red | green | blue) != 0;
    ((uint8_t *)cvp_row(&r->image, row))[col] = (uint8_t)(would_vanish ? 1 : grey);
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
    const cvp_mat stored = r->image;
    const bool transposed = o >= 5;
    const bool from_right = o == 2 || o == 3 || o == 7 || o == 8, from_bottom = o == 3 || o == 4 || o == 6 || o == 7;
    const cvp_mat shape =
        transposed ? cvp_mat_view(NULL, stored.cols, stored.rows, stored.channels, stored.type, CVP_HOST) : stored;
    const int64_t size = (int64_t)stored.channels * cvp_type_size(stored.type);
    const cvp_status status = host_matrix("the picture", shape, &r->image);
    for (int64_t row = 0; status.code == CVP_OK && row < stored.rows; row++) {
        const uint8_t *pixels = cvp_row(&stored, from_bottom ? stored.rows - 1 - row : row);
        for (int64_t col = 0; col < stored.cols; col++) {
            uint8_t *to = (uint8_t *)cvp_row(&r->image, transposed ? col : row) + (transposed ? row : col) * size;
            memcpy(to, pixels + (from_right ? stored.cols - 1 - col : col) * size, (size_t)size);
        }
    }
    free(stored.data);
    return status;
}
