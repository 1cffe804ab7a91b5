/* The recipes for remap's maps (docs/routines/geometry.md). Stored results name them, so they never change. */
#ifndef HARNESS_ROUTINES_REMAP_MAPS_H
#define HARNESS_ROUTINES_REMAP_MAPS_H

#include "cvparity/mat.h"

/* Of 10 degrees; written out, so that the maps do not depend on a library's last bit. */
#define TURN_COSINE 0.984807753012208
#define TURN_SINE 0.17364817766693033

typedef enum map_recipe {
    MAP_TURN,
    MAP_IDENTITY,
    MAP_HALVES,
    MAP_EIGHTHS,
    MAP_INSIDE,
    MAP_RANDOM,
    MAP_RIM,
    MAP_COPIES,
    MAP_FAR,
    MAP_SPECIAL,
    MAP_EDGES,
    MAP_SHIFT, /* from here, maps of straight lines */
    MAP_SCALE,
    MAP_MIRROR,
    MAP_GAPS
} map_recipe;

extern const char *const map_names[];

/* Fills both maps with positions for a source of that size. */
void fill_maps(const cvp_mat *map_x, const cvp_mat *map_y, const cvp_mat *src, map_recipe recipe, uint64_t key);

#endif
