/* The shipped photographs. Each is decoded once, and its pixels are shared: never write to them or free them. */
#ifndef HARNESS_ROUTINES_COMMON_PHOTOGRAPHS_H
#define HARNESS_ROUTINES_COMMON_PHOTOGRAPHS_H

#include "core/base/view.h"

cvp_status grey_photograph(const char *name, cvp_mat *photograph);

/* With three channels. */
cvp_status colour_photograph(cvp_mat *photograph);

/* The place within `size` that stands for any other when a photograph is tiled with its mirror images. */
static inline int64_t mirrored(int64_t place, int64_t size) {
    const int64_t folded = (place % (2 * size) + 2 * size) % (2 * size);
    return folded < size ? folded : 2 * size - 1 - folded;
}

#endif
