/* Cases drawn from a product that is too large to list. Faults often need several parameters to meet. */
#ifndef HARNESS_ROUTINES_COMMON_MIXTURES_H
#define HARNESS_ROUTINES_COMMON_MIXTURES_H

#include "harness/engine/cases/suite.h"

/* Those in which the operands differ in kind, or agree in pitch. */
#define MIXED_LAYOUTS "layout=roi_first,roi_second,roi_third,same_pitch,strip"
#define ALL_LAYOUTS MIXED_LAYOUTS ",contiguous,pitched,roi"

/* Those that treat all operands alike, by their `layout`. */
extern const char *const plain_layout_names[LAYOUT_ROI + 1];

/* Adds the cases of `fixed`, `count` times, each time with one of the values that `choices` lists for each of its keys.
 * The draws depend on the two texts alone. */
void list_mixtures(grid *g, const char *fixed, const char *choices, int32_t count);

#endif
