#include "harness/routines/common/photographs.h"

#include <png.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/formats/picture.h"
#include "harness/routines/common/files.h"

static cvp_status read_colour_png(const char *path, cvp_mat *mat) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&png, path))
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: %s", path, png.message);
    png.format = PNG_FORMAT_RGB;
    cvp_status status =
        host_matrix(path, (cvp_mat){.rows = png.height, .cols = png.width, .channels = 3, .type = CVP_U8}, mat);
    if (status.code == CVP_OK && !png_image_finish_read(&png, NULL, mat->data, 0, NULL)) {
        status = cvp_fail(CVP_BAD_ARGUMENT, "%s: %s", path, png.message);
        free(mat->data);
    }
    png_image_free(&png);
    return status;
}

cvp_status grey_photograph(const char *name, cvp_mat *photograph) {
    return share_dataset(picture_read_grey, photograph, "images/%s.png", name);
}

cvp_status colour_photograph(cvp_mat *photograph) {
    return share_dataset(read_colour_png, photograph, "images/chelsea_colour.png");
}
