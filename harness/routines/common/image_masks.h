/* The `mask` parameter of routines on images. */
#ifndef HARNESS_ROUTINES_COMMON_IMAGE_MASKS_H
#define HARNESS_ROUTINES_COMMON_IMAGE_MASKS_H

#include "harness/engine/cases/problem.h"

/* none; random: half the pixels; sparse: one in 64; last: only the last pixel; zero: nothing; full: everything;
 * channels: random, with a value per channel; empty: 0 x 0, which is no mask; first: only the first pixel;
 * blocks: half of some large rectangles; rows: half the rows. Selecting bytes take any nonzero value. */
extern const char *const image_mask_names[];

/* clang-format off */
#define IMAGE_MASK_PARAM {"mask", PARAM_CHOICE, PARAM_RECIPE, "none", 0, 0, image_mask_names, "which pixels are selected"}
/* clang-format on */

/* Adds and fills the input "mask", unless the case's `mask` is none. */
cvp_status add_image_mask(problem *p);
bool case_has_mask(const test_case *c); /* one that is not empty */

/* A `refuse` for routines whose mask has one channel. */
cvp_status refuse_mask_per_channel(const test_case *c);

/* The share of an image's bytes that must move under the case's mask, and the mask's bytes; 1 and 0 if it has none.
 * A random mask touches nearly every memory sector, so its share is 1. Blocks and rows promise no share. */
double mask_share(const test_case *c);
double mask_bytes(const test_case *c);

#endif
