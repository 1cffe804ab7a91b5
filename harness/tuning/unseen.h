/* Shapes on which to try a dispatch table. */
#ifndef HARNESS_TUNING_UNSEEN_H
#define HARNESS_TUNING_UNSEEN_H

#include "harness/engine/cases/grid.h"

/* Draws different cases, none of them in the default sweep, from the routines that have `draw_shape`. Each of `fixed`
 * is a "key=value" that all cases get. Free `cases` whatever this returns. */
cvp_status draw_unseen(uint32_t seed, int64_t count, const char *const *fixed, int32_t fixed_count, case_list *drawn);

#endif
