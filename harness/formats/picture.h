/* PNG, JPEG and PGM files. */
#ifndef HARNESS_FORMATS_PICTURE_H
#define HARNESS_FORMATS_PICTURE_H

#include <stdio.h>

#include "core/base/view.h"

/* Any of those formats, told by its contents, or a u8 .npy, as a contiguous 8-bit grey host matrix; free its data. */
cvp_status picture_read_grey(const char *path, cvp_mat *mat);

/* The same for a mask: a pixel that is not zero in the file is not zero here. */
cvp_status picture_read_mask(const char *path, cvp_mat *mat);

/* Either, from a stream. Its messages do not name the file. */
cvp_status picture_read_stream(FILE *file, bool is_mask, cvp_mat *mat);

/* u8 with 1 or 3 (RGB) channels. */
cvp_status picture_write_png(const char *path, const cvp_mat *mat);

#endif
