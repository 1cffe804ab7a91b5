/* remap, judged from its inputs. The bound is derived in docs/routines/geometry.md. */
#ifndef HARNESS_JUDGES_REMAP_H
#define HARNESS_JUDGES_REMAP_H

#include "cvparity/remap.h"
#include "harness/judges/finding.h"
#include "harness/judges/profile.h"

/* `call` has host views, and its `dst` holds the answer on trial. */
void judge_remap(const cvp_remap_args *call, profile rules, finding *f);

#endif
