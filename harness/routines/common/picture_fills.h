/* The fills that have a shape in two dimensions and suit each type's range: IMAGE_PHOTO and those after it. */
#ifndef HARNESS_ROUTINES_COMMON_PICTURE_FILLS_H
#define HARNESS_ROUTINES_COMMON_PICTURE_FILLS_H

#include "harness/routines/common/image_fills.h"

cvp_status fill_picture(const cvp_mat *mat, image_fill fill, uint64_t key);

#endif
