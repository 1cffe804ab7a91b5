/* The recipes for an image's values (docs/routines/README.md). Stored results name them, so they never change. */
#ifndef HARNESS_ROUTINES_COMMON_IMAGE_FILLS_H
#define HARNESS_ROUTINES_COMMON_IMAGE_FILLS_H

#include "core/base/view.h"

typedef enum image_fill {
    IMAGE_UNIFORM,
    IMAGE_BITS,
    IMAGE_EVERY,
    IMAGE_EDGES,
    IMAGE_TIES,
    IMAGE_F32_TIES,
    IMAGE_F16_TIES,
    IMAGE_WHOLE,
    IMAGE_WIDE,
    IMAGE_TINY,
    IMAGE_FEW,
    IMAGE_HOLES,
    IMAGE_ZEROS,
    IMAGE_PLANTED,
    IMAGE_LOWEST,
    IMAGE_HIGHEST,
    IMAGE_MINUS_INFINITY,
    IMAGE_INFINITY,
    IMAGE_NAN,
    IMAGE_NAN_BITS,
    IMAGE_PHOTO, /* from here, pictures */
    IMAGE_AREAS,
    IMAGE_SPECKS,
    IMAGE_BRIGHT,
    IMAGE_NEGATIVE,
    IMAGE_RAMP,
    IMAGE_PEAK,
    IMAGE_PEAKS,
    IMAGE_MEDLEY
} image_fill;

extern const char *const image_fill_names[];

/* The number of values after which these fills have given all that they have. */
enum { EVERY_PERIOD = 1 << 16, TIES_PERIOD = 3 * (3 * 32768 + 4), F16_TIES_PERIOD = 3 * 2 * 0x7c00 };

/* Both fill a contiguous host matrix, in parallel. Only a photograph that cannot be read is a failure. */
cvp_status fill_image(const cvp_mat *mat, image_fill fill, uint64_t key);
void fill_between(const cvp_mat *mat, double low, double high, uint64_t key);

#endif
