/* resize, judged from its input. The bounds are derived in docs/routines/resize-and-warp.md. */
#ifndef HARNESS_ROUTINES_RESIZE_JUDGE_H
#define HARNESS_ROUTINES_RESIZE_JUDGE_H

#include "cvparity/resize.h"
#include "harness/base/finding.h"
#include "harness/base/profile.h"

/* `call` has host views, and its `dst` holds the answer on trial. */
void judge_resize(const cvp_resize_args *call, profile rules, finding *f);

#endif
