/* The `border` parameter. */
#ifndef HARNESS_ROUTINES_COMMON_BORDERS_H
#define HARNESS_ROUTINES_COMMON_BORDERS_H

#include <math.h>

#include "cvparity/border.h"
#include "harness/engine/cases/suite.h"
#include "harness/routines/common/params.h"

extern const char *const border_names[]; /* a choice's index + 1 is its cvp_border */

#define ALL_BORDERS "border=constant,replicate,reflect,reflect101,wrap"

#define USUAL_BORDER_VALUES "value=255,128,1,-1,100.5,70000/value_step=1,17,-40"

/* clang-format off */
#define BORDER_PARAM {"border", PARAM_CHOICE, 0, "replicate", 0, 0, border_names, "what lies beyond the edges"}
#define BORDER_VALUE_PARAM                                                                                             \
    {"value", PARAM_REAL, PARAM_CHANNELS, "0", -HUGE_VAL, HUGE_VAL, NULL, "a constant border's value"},        \
    {"value_step", PARAM_REAL, PARAM_CHANNELS, "0", -1e30, 1e30, NULL, "what each further channel adds to that value"}
/* clang-format on */

/* A choice that is out of range gives a border that is. */
cvp_border case_border(const test_case *c, const char *key);

/* From BORDER_VALUE_PARAM, not yet converted to the image's type. */
void case_border_value(const test_case *c, double value[4]);

/* Every border where one side, or both, can be wrapped with a bit mask. `fixed` is the part of an id that all have. */
void list_power_of_two_sides(grid *g, const char *fixed);

#endif
