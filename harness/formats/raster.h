/* What the decoders of picture.h share: the image that they fill, pixel by pixel. */
#ifndef HARNESS_FORMATS_RASTER_H
#define HARNESS_FORMATS_RASTER_H

#include <stdio.h>

#include "harness/formats/picture.h"

typedef struct raster {
    picture_use use;
    picture_colours colours;
    int32_t channels; /* in the file: grey or RGB, and then any alpha */
    uint32_t white;   /* the file's largest possible value */
    bool has_palette;
    int32_t orientation; /* as EXIF numbers them, 1 to 8; 0 if the file names none */
    cvp_mat image;       /* its data are the caller's to free, also after a failure */
} raster;

/* Allocates the image, unless its size is absurd or the rest of `file` is too short for it. Needs `white` and
 * `channels`. */
cvp_status raster_open(raster *r, int64_t rows, int64_t cols, FILE *file, double least_bytes);

/* One pixel, with a value for each channel. */
void raster_put(const raster *r, int64_t row, int64_t col, const uint32_t *values);

/* Takes the orientation from EXIF data, which start at their byte-order mark. Damaged data name none. */
void raster_read_exif(raster *r, const uint8_t *exif, size_t size);

/* Turns and mirrors the image as its orientation asks. */
cvp_status raster_set_upright(raster *r);

/* A file for each format. Their messages do not name the file. */
cvp_status decode_png(FILE *file, raster *r);
cvp_status decode_jpeg(FILE *file, raster *r);
cvp_status decode_pgm(FILE *file, raster *r);

#endif
