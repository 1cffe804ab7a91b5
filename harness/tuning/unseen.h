/* Shapes on which to try a dispatch table. */
#ifndef HARNESS_TUNING_UNSEEN_H
#define HARNESS_TUNING_UNSEEN_H

#include "harness/engine/cases/select.h"

typedef struct fixed_values {
    const char *const *assignments; /* each a "key=value" that all cases get */
    int32_t count;
    const char *ranges; /* NULL, or what domain_parse reads */
} fixed_values;

/* Draws different cases, none of them in the default sweep, from the routines that have `draw_shape`. Free `cases`
 * whatever this returns. */
cvp_status draw_unseen(uint32_t seed, int64_t count, fixed_values fixed, case_list *drawn);

#endif
