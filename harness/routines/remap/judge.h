/* remap, judged from its inputs. The bound is derived in docs/routines/geometry.md. */
#ifndef HARNESS_ROUTINES_REMAP_JUDGE_H
#define HARNESS_ROUTINES_REMAP_JUDGE_H

#include "cvparity/remap.h"
#include "harness/base/finding.h"
#include "harness/base/profile.h"

/* `call` has host views, and its `dst` holds the answer on trial. */
void judge_remap(const cvp_remap_args *call, profile rules, finding *f);

#endif
