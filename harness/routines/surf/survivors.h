/* Under `portable`, a list of features that overflows may keep any of them. */
#ifndef HARNESS_ROUTINES_SURF_SURVIVORS_H
#define HARNESS_ROUTINES_SURF_SURVIVORS_H

#include "cvparity/surf.h"
#include "harness/base/finding.h"

/* `solved` is the reference's call, with its answer. If that overflowed too, the call is made again with room for all.
 */
void judge_survivors(const char *name, const cvp_surf_features *got, const cvp_surf_args *solved, finding *f);

#endif
