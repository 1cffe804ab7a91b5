/* What the suites of routines on images share: their parameters, and the making of sources and masks. */
#ifndef HARNESS_SUITES_IMAGES_H
#define HARNESS_SUITES_IMAGES_H

#include "harness/engine/suite.h"

extern const char *const depth_names[]; /* u8 to f64; a choice's index + 1 is its cvp_type */

/* none; random: half the pixels; sparse: one in 64; last: only the last pixel; zero: nothing; full: everything;
 * channels: random, with a value per channel. Selecting bytes take any nonzero value. */
extern const char *const image_mask_names[];

enum { HEADLINE_RECIPE = PARAM_HEADLINE | PARAM_RECIPE };
#define MOST_IMAGE_SIDE 0x1p36

/* clang-format off */
#define DEPTH_PARAM {"type", PARAM_CHOICE, HEADLINE_RECIPE, "u8", 0, 0, depth_names, "element type"}
#define IMAGE_SIZE_PARAMS                                                                                              \
    {"cn", PARAM_INTEGER, HEADLINE_RECIPE, "1", 1, 4, NULL, "channels"},                                               \
    {"rows", PARAM_INTEGER, HEADLINE_RECIPE, "480", 0, MOST_IMAGE_SIDE, NULL, "height"},                               \
    {"cols", PARAM_INTEGER, HEADLINE_RECIPE, "640", 0, MOST_IMAGE_SIDE, NULL, "width"}
#define IMAGE_MASK_PARAM {"mask", PARAM_CHOICE, PARAM_RECIPE, "none", 0, 0, image_mask_names, "which pixels are selected"}
#define IMAGE_OFFSET_PARAM {"x", PARAM_INTEGER, PARAM_RECIPE, "0", 0, 256, NULL, "pixels from an aligned address to the first view"}
/* clang-format on */

/* The type that a parameter with depth_names holds. */
cvp_type case_depth(const test_case *c, const char *key);

/* From `cn`, `rows` and `cols`. */
cvp_mat image_shape(const test_case *c, cvp_type type);

/* The bytes of such an image, for estimates. */
double image_bytes(const test_case *c, cvp_type type);

/* Gives value `index` (counted through channels, columns and rows) of a matrix; it is then rounded and saturated. */
typedef double (*value_recipe)(const void *context, int64_t index);

/* Both fill a contiguous host matrix, in parallel. Uniform is an integer type's whole range, and [0, 1) for floats. */
void fill_by_recipe(const cvp_mat *mat, value_recipe recipe, const void *context);
void fill_uniform(const cvp_mat *mat, uint64_t key);

/* Adds an unfilled image of the case's size. The problem's first operand is moved by the case's `x`, if it has one. */
cvp_status add_image(problem *p, const char *name, operand_role role, cvp_type type, cvp_mat *added);

/* Adds and fills the input "mask", unless the case's `mask` is none. */
cvp_status add_image_mask(problem *p);

/* The share of pixels that the case's mask selects, and the mask's bytes; 1 and 0 if it has none. */
double mask_share(const test_case *c);
double mask_bytes(const test_case *c);

/* The one operand of that name; for `run`, an error that says it is missing or repeated. */
cvp_status require_operand(const problem *p, const char *name, cvp_mat *found);

/* A copy of an argument struct, for `bind`. */
void *copy_of_args(const void *args, size_t size);

#endif
