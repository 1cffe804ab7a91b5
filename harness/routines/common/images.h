/* What the suites of routines on images share: their parameters, and the making of images. */
#ifndef HARNESS_ROUTINES_COMMON_IMAGES_H
#define HARNESS_ROUTINES_COMMON_IMAGES_H

#include "harness/engine/cases/suite.h"
#include "harness/routines/common/image_fills.h"
#include "harness/routines/common/params.h"

enum { DEPTH_COUNT = 7 };
extern const char *const depth_names[]; /* u8 to f64; a choice's index + 1 is its cvp_type */
extern const char *const u8_name[];

#define MOST_IMAGE_SIDE 0x1p36

/* clang-format off */
#define DEPTH_PARAM {"type", PARAM_CHOICE, HEADLINE_RECIPE, "u8", 0, 0, depth_names, "element type"}
#define U8_PARAM {"type", PARAM_CHOICE, HEADLINE_RECIPE, "u8", 0, 0, u8_name, "element type"}
#define IMAGE_SIDE_PARAMS                                                                                              \
    {"rows", PARAM_INTEGER, SIDE_RECIPE, "480", 0, MOST_IMAGE_SIDE, NULL, "height"},                                   \
    {"cols", PARAM_INTEGER, SIDE_RECIPE, "640", 0, MOST_IMAGE_SIDE, NULL, "width"}
#define IMAGE_SIZE_PARAMS {"cn", PARAM_INTEGER, HEADLINE_RECIPE, "1", 1, 4, NULL, "channels"}, IMAGE_SIDE_PARAMS
#define IMAGE_FILL_PARAM {"fill", PARAM_CHOICE, PARAM_RECIPE, "uniform", 0, 0, image_fill_names, "how the source is made"}
#define IMAGE_OFFSET_PARAM {"x", PARAM_INTEGER, PARAM_RECIPE, "0", 0, 256, NULL, "pixels from an aligned address to the first view"}
/* clang-format on */

/* The start of such a suite's `usual`. */
#define USUAL_IMAGES "cn=1,3,4/x=1,2,3,4,8,5..63"
#define USUAL_DEPTHS "type=u8,f32/" USUAL_IMAGES
#define USUAL_FILL "/fill=medley"

/* The `common_calls` of such a suite: the formats of cameras and of what is computed from them. */
extern const char *const common_formats[];
extern const char *const common_frames[]; /* those of cameras alone */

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

#endif
