/* PNG, JPEG and PGM files. */
#ifndef HARNESS_FORMATS_PICTURE_H
#define HARNESS_FORMATS_PICTURE_H

#include <stdio.h>

#include "harness/formats/array.h"

typedef enum picture_use {
    PICTURE_8_BITS,
    PICTURE_ANY_DEPTH, /* more than 8 bits give u16, with the values that the file holds */
    PICTURE_MASK       /* 8 bits, and a pixel that is not zero in the file is not zero here */
} picture_use;

/* Any of those formats, told by its contents, or a u8 .npy, as a contiguous 8-bit grey host matrix; free its data. */
cvp_status picture_read_grey(const char *path, cvp_mat *mat);

/* The same for any use, with a remark on each change. Its messages do not name the file. */
cvp_status picture_read_stream(FILE *file, picture_use use, array *a);

/* The same, and its messages name the file. */
cvp_status picture_read(const char *path, picture_use use, array *a);

/* u8 with 1 or 3 (RGB) channels. */
cvp_status picture_write_png(const char *path, const cvp_mat *mat);

#endif
