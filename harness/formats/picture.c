#include "harness/formats/picture.h"

#include <stdlib.h>

#include "harness/formats/npy.h"
#include "harness/formats/raster.h"
#include "harness/formats/stream.h"

/* A third channel makes it RGB; a second or fourth is alpha. */
static cvp_status decode_npy(FILE *file, raster *r) {
    array a;
    cvp_status status = npy_read_stream(file, &a);
    const cvp_mat stored = a.mat;
    if (status.code == CVP_OK && stored.type != CVP_U8)
        status = cvp_fail(CVP_BAD_ARGUMENT, "it holds %s, and an image is u8; convert it with astype()",
                          array_type_name(&a));
    if (status.code != CVP_OK || stored.channels == 1) {
        r->image = stored;
        return status;
    }
    r->channels = stored.channels;
    status = raster_open(r, stored.rows, stored.cols, file, 0);
    const uint8_t *pixel = stored.data;
    for (int64_t i = 0; status.code == CVP_OK && i < stored.rows * stored.cols; i++, pixel += stored.channels) {
        uint32_t values[4] = {0};
        for (int32_t channel = 0; channel < stored.channels; channel++)
            values[channel] = pixel[channel];
        raster_put(r, i / stored.cols, i % stored.cols, values);
    }
    free(stored.data);
    return status;
}

/* The formats differ in their first byte, so a pipe can be read too. Each decoder checks the rest of its signature. */
static cvp_status decode(FILE *file, raster *r) {
    switch (ungetc(getc(file), file)) {
    case 0x89:
        return decode_png(file, r);
    case 0xFF:
        return decode_jpeg(file, r);
    case 0x93:
        return decode_npy(file, r);
    case EOF:
        return cvp_fail(CVP_BAD_ARGUMENT, "it is empty");
    default:
        return decode_pgm(file, r);
    }
}

static void remark_on_changes(const raster *r, array *a) {
    if (r->image.channels == 1 && r->has_palette)
        array_remark(a, "its palette's colours are made grey");
    else if (r->image.channels == 1 && r->channels >= 3)
        array_remark(a, "its colour is made grey");
    if (r->image.channels < 4 && r->channels % 2 == 0)
        array_remark(a, "its alpha is dropped");
    if (r->image.type == CVP_U8 && r->white != UINT8_MAX) {
        short_text scaled = {""};
        append_text(scaled.text, sizeof scaled.text, "its values from 0 to %u are scaled to 8 bits", r->white);
        array_remark(a, r->white == UINT16_MAX ? "of its 16 bits the upper 8 are kept" : scaled.text);
    }
    if (r->image.type == CVP_U16 && r->white != UINT16_MAX) {
        short_text kept = {""};
        append_text(kept.text, sizeof kept.text, "its values from 0 to %u are kept unscaled in 16 bits", r->white);
        array_remark(a, kept.text);
    }
    if (r->orientation > 1)
        array_remark(a, "it is turned as its EXIF data say");
}

cvp_status picture_read_stream(FILE *file, picture_use use, picture_colours colours, array *a) {
    *a = (array){0};
    raster r = {.use = use, .colours = colours, .channels = 1, .white = UINT8_MAX};
    cvp_status status = decode(file, &r);
    if (status.code == CVP_OK)
        status = raster_set_upright(&r);
    if (status.code != CVP_OK) {
        free(r.image.data);
        return status;
    }
    a->mat = r.image;
    remark_on_changes(&r, a);
    return status;
}

cvp_status picture_read(const char *path, picture_use use, array *a) {
    *a = (array){0};
    FILE *file = NULL;
    CVP_TRY(stream_open(path, &file));
    const cvp_status status = name_read_failure(picture_read_stream(file, use, PICTURE_GREY, a), file, path);
    fclose(file);
    return status;
}

cvp_status picture_read_grey(const char *path, cvp_mat *mat) {
    array a;
    const cvp_status status = picture_read(path, PICTURE_8_BITS, &a);
    *mat = a.mat;
    return status;
}
