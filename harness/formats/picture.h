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

typedef enum picture_colours {
    PICTURE_GREY,
    PICTURE_OWN_COLOURS, /* grey or RGB as in the file, and RGBA if it has alpha */
    PICTURE_RGB,
    PICTURE_BGR,
    PICTURE_RGBA, /* opaque if the file has no alpha */
    PICTURE_BGRA,
    PICTURE_RGB_OR_RGBA, /* as the file has alpha or not */
    PICTURE_BGR_OR_BGRA
} picture_colours;

/* Any of those formats, told by its contents, or a u8 .npy, as a contiguous 8-bit grey host matrix; free its data. */
cvp_status picture_read_grey(const char *path, cvp_mat *mat);

/* The same for any use and colours, with a remark on each change. Its messages do not name the file. */
cvp_status picture_read_stream(FILE *file, picture_use use, picture_colours colours, array *a);

/* The same in grey, and its messages name the file. */
cvp_status picture_read(const char *path, picture_use use, array *a);

/* Whether it can be written and read again: u8 or u16, with 1, 3 (RGB) or 4 (RGBA) channels, and of a usual size. */
bool picture_holds(const cvp_mat *mat);

cvp_status picture_write_png(const char *path, const cvp_mat *mat);

/* The same from BGR or BGRA. */
cvp_status picture_write_blue_first(const char *path, const cvp_mat *mat);

#endif
