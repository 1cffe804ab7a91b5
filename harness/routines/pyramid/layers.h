/* What the two pyramid suites share. Every layer is an operand named "layer", the largest first. */
#ifndef HARNESS_ROUTINES_PYRAMID_LAYERS_H
#define HARNESS_ROUTINES_PYRAMID_LAYERS_H

#include "cvparity/pyramid.h"
#include "harness/routines/common/image_grids.h"

extern const char *const pyramid_type_names[];

/* clang-format off */
#define PYRAMID_TYPE_PARAM {"type", PARAM_CHOICE, HEADLINE_RECIPE, "u8", 0, 0, pyramid_type_names, "element type"}
#define LAYERS_PARAM(flags) {"layers", PARAM_INTEGER, flags, "5", 0, CVP_PYRAMID_MAX_LAYERS, NULL, "the most layers, without the base"}
/* clang-format on */

cvp_type pyramid_type(const test_case *c);

/* Adds as many of the case's `layers` as "src" has. Inputs are filled independently, so that the use of a wrong one
 * shows. */
cvp_status add_layers(problem *p, operand_role role);

#endif
