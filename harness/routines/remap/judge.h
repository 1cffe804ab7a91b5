/* remap and warp, judged from their inputs. The bounds are derived in docs/routines/geometry.md and
 * resize-and-warp.md. */
#ifndef HARNESS_ROUTINES_REMAP_JUDGE_H
#define HARNESS_ROUTINES_REMAP_JUDGE_H

#include "cvparity/warp.h"
#include "harness/base/finding.h"
#include "harness/base/profile.h"

/* `call` has host views, and its `dst` holds the answer on trial. */
void judge_remap(const cvp_remap_args *call, profile rules, finding *f);
void judge_warp(const cvp_warp_args *call, profile rules, finding *f);

/* Whether a valid `matrix` of warp is finite and, if it must be inverted, not singular. */
bool is_transform(const cvp_mat *matrix, bool is_inverse);

#endif
