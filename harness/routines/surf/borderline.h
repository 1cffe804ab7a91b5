/* Stacks made to sit exactly on the detector's rules, which the responses of an image almost never do. */
#ifndef HARNESS_ROUTINES_SURF_BORDERLINE_H
#define HARNESS_ROUTINES_SURF_BORDERLINE_H

#include "cvparity/surf.h"

/* Overwrites contiguous stacks with lone peaks: at the threshold, beside an equal, symmetric, or of a size that is a
 * tie. Traces are -1, 0 or 1. The threshold should be a small whole number. */
void make_borderline_stacks(cvp_surf_settings settings, int64_t image_rows, uint64_t key, const cvp_mat *responses,
                            const cvp_mat *traces);

#endif
