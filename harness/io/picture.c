#include "harness/io/picture.h"

#include <stdlib.h>

#include "core/types.h"
#include "harness/io/npy.h"
#include "harness/io/paths.h"
#include "harness/io/raster.h"

/* A third channel makes it RGB; a second or fourth is alpha. */
static cvp_status decode_npy(FILE *file, raster *r) {
    cvp_mat array;
    cvp_status status = npy_read_stream(file, &array);
    if (status.code == CVP_OK && array.type != CVP_U8)
        status = cvp_fail(CVP_BAD_ARGUMENT, "it holds %s, and an image is u8; convert it with astype()",
                          cvp_type_name(array.type));
    if (status.code != CVP_OK || array.channels == 1) {
        r->grey = array;
        return status;
    }
    status = raster_open(r, array.rows, array.cols, file, 0);
    const uint8_t *pixel = array.data;
    for (int64_t i = 0; status.code == CVP_OK && i < array.rows * array.cols; i++, pixel += array.channels) {
        const int32_t last = array.channels < 3 ? 0 : 2;
        const uint32_t values[] = {pixel[0], pixel[last / 2], pixel[last]};
        raster_put(r, i / array.cols, i % array.cols, values, 3, UINT8_MAX);
    }
    free(array.data);
    return status;
}

/* The formats differ in their first byte, so a pipe can be read too. Each decoder checks the rest of its signature. */
static cvp_status decode(FILE *file, bool keeps_array, raster *r) {
    switch (ungetc(getc(file), file)) {
    case 0x89:
        return decode_png(file, r);
    case 0xFF:
        return decode_jpeg(file, r);
    case 0x93:
        return keeps_array ? npy_read_stream(file, &r->grey) : decode_npy(file, r);
    case EOF:
        return cvp_fail(CVP_BAD_ARGUMENT, "it is empty");
    default:
        return decode_pgm(file, r);
    }
}

static cvp_status read_file(const char *path, bool is_mask, bool keeps_array, cvp_mat *mat) {
    *mat = (cvp_mat){0};
    FILE *file = fopen(path, "rbe");
    if (!file)
        return cvp_with_code(CVP_BAD_ARGUMENT, io_failure("read", path));
    raster r = {.is_mask = is_mask};
    cvp_status status = decode(file, keeps_array, &r);
    if (status.code == CVP_OK)
        status = raster_set_upright(&r);
    else if (ferror(file))
        status = cvp_with_code(CVP_BAD_ARGUMENT, io_failure("read", path));
    else
        status = cvp_fail(status.code, "cannot read '%s': %s", path, status.message);
    fclose(file);
    if (status.code == CVP_OK)
        *mat = r.grey;
    else
        free(r.grey.data);
    return status;
}

cvp_status picture_read_grey(const char *path, cvp_mat *mat) {
    return read_file(path, false, false, mat);
}

cvp_status picture_read_mask(const char *path, cvp_mat *mat) {
    return read_file(path, true, false, mat);
}

cvp_status picture_or_npy_read(const char *path, bool is_mask, cvp_mat *mat) {
    return read_file(path, is_mask, true, mat);
}
