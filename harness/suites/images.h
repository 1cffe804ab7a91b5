/* What the suites of routines on images share: their parameters, and the making of sources and masks. */
#ifndef HARNESS_SUITES_IMAGES_H
#define HARNESS_SUITES_IMAGES_H

#include "harness/engine/suite.h"
#include "harness/suites/image_fills.h"
#include "harness/suites/params.h"

enum { DEPTH_COUNT = 7 };
extern const char *const depth_names[]; /* u8 to f64; a choice's index + 1 is its cvp_type */

/* none; random: half the pixels; sparse: one in 64; last: only the last pixel; zero: nothing; full: everything;
 * channels: random, with a value per channel; empty: 0 x 0, which is no mask. Selecting bytes take any nonzero
 * value. */
extern const char *const image_mask_names[];

#define MOST_IMAGE_SIDE 0x1p36

/* clang-format off */
#define DEPTH_PARAM {"type", PARAM_CHOICE, HEADLINE_RECIPE, "u8", 0, 0, depth_names, "element type"}
#define IMAGE_SIZE_PARAMS                                                                                              \
    {"cn", PARAM_INTEGER, HEADLINE_RECIPE, "1", 1, 4, NULL, "channels"},                                               \
    {"rows", PARAM_INTEGER, HEADLINE_RECIPE, "480", 0, MOST_IMAGE_SIDE, NULL, "height"},                               \
    {"cols", PARAM_INTEGER, HEADLINE_RECIPE, "640", 0, MOST_IMAGE_SIDE, NULL, "width"}
#define IMAGE_MASK_PARAM {"mask", PARAM_CHOICE, PARAM_RECIPE, "none", 0, 0, image_mask_names, "which pixels are selected"}
#define IMAGE_FILL_PARAM {"fill", PARAM_CHOICE, PARAM_RECIPE, "uniform", 0, 0, image_fill_names, "how the source is made"}
#define IMAGE_OFFSET_PARAM {"x", PARAM_INTEGER, PARAM_RECIPE, "0", 0, 256, NULL, "pixels from an aligned address to the first view"}
/* clang-format on */

/* The type that a parameter with depth_names holds. */
cvp_type case_depth(const test_case *c, const char *key);

/* From `cn`, `rows` and `cols`. */
cvp_mat image_shape(const test_case *c, cvp_type type);

/* The bytes of such an image, for estimates. */
double image_bytes(const test_case *c, cvp_type type);

/* Adds an unfilled image of the case's size. The problem's first operand is moved by the case's `x`, if it has one. */
cvp_status add_image(problem *p, const char *name, operand_role role, cvp_type type, cvp_mat *added);

/* The same, filled as the case's `fill` says. */
cvp_status add_filled_image(problem *p, const char *name, operand_role role, cvp_type type);

/* Adds and fills the input "mask", unless the case's `mask` is none. */
cvp_status add_image_mask(problem *p);
bool case_has_mask(const test_case *c); /* one that is not empty */

/* Adds the input "mask" as 0 x 0 of u8. Judges see no data in it; a backend sees a typed view. */
void add_empty_mask(problem *p);

/* A `refuse` for routines whose mask has one channel. */
cvp_status refuse_mask_per_channel(const test_case *c);

/* The share of an image's bytes that must move under the case's mask, and the mask's bytes; 1 and 0 if it has none.
 * A random mask touches nearly every memory sector, so its share is 1. */
double mask_share(const test_case *c);
double mask_bytes(const test_case *c);

/* The work of a routine that memory alone limits. */
work memory_work(double bytes_read, double bytes_written);

/* The one operand of that name; for `run`, an error that says it is missing or repeated. */
cvp_status require_operand(const problem *p, const char *name, cvp_mat *found);

/* The same for an operand that may be left out. */
cvp_status refuse_repeated(const problem *p, const char *name);

/* A copy of an argument struct, for `bind`. */
void *copy_of_args(const void *args, size_t size);

#endif
