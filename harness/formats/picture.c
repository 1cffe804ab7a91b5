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
        r->grey = stored;
        return status;
    }
    status = raster_open(r, stored.rows, stored.cols, file, 0);
    const uint8_t *pixel = stored.data;
    for (int64_t i = 0; status.code == CVP_OK && i < stored.rows * stored.cols; i++, pixel += stored.channels) {
        const int32_t last = stored.channels < 3 ? 0 : 2;
        const uint32_t values[] = {pixel[0], pixel[last / 2], pixel[last]};
        raster_put(r, i / stored.cols, i % stored.cols, values, 3, UINT8_MAX);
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

cvp_status picture_read_stream(FILE *file, bool is_mask, cvp_mat *mat) {
    *mat = (cvp_mat){0};
    raster r = {.is_mask = is_mask};
    cvp_status status = decode(file, &r);
    if (status.code == CVP_OK)
        status = raster_set_upright(&r);
    if (status.code == CVP_OK)
        *mat = r.grey;
    else
        free(r.grey.data);
    return status;
}

static cvp_status read_file(const char *path, bool is_mask, cvp_mat *mat) {
    *mat = (cvp_mat){0};
    FILE *file = NULL;
    CVP_TRY(stream_open(path, &file));
    const cvp_status status = name_read_failure(picture_read_stream(file, is_mask, mat), file, path);
    fclose(file);
    return status;
}

cvp_status picture_read_grey(const char *path, cvp_mat *mat) {
    return read_file(path, false, mat);
}

cvp_status picture_read_mask(const char *path, cvp_mat *mat) {
    return read_file(path, true, mat);
}
