/* The recipes for warp's matrix (docs/routines/resize-and-warp.md). Stored results name them, so they never change. */
#ifndef HARNESS_ROUTINES_REMAP_MATRICES_H
#define HARNESS_ROUTINES_REMAP_MATRICES_H

#include "cvparity/warp.h"

typedef enum transform_recipe {
    TRANSFORM_TURN,
    TRANSFORM_RANDOM,
    TRANSFORM_IDENTITY,
    TRANSFORM_SHIFT,
    TRANSFORM_SCALE,
    TRANSFORM_MIRROR,
    TRANSFORM_NUDGE,
    TRANSFORM_COPIES,
    TRANSFORM_FAR,
    TRANSFORM_HORIZON,
    TRANSFORM_SINGULAR,
    TRANSFORM_NOT_FINITE,
    TRANSFORM_MOVED,
    TRANSFORM_ALMOST,
    TRANSFORM_STILL,
    TRANSFORM_PIVOT,
    TRANSFORM_PARTIAL,
    TRANSFORM_HALVES,
    TRANSFORM_STEEP
} transform_recipe;

extern const char *const transform_names[];

/* Fills the call's matrix, for the sizes of its images and for its `inverse`. */
void fill_transform(const cvp_warp_args *call, transform_recipe recipe, uint64_t key);

#endif
