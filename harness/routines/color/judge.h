/* convert_color, judged from its inputs. The bounds are derived in docs/routines/color.md. */
#ifndef HARNESS_ROUTINES_COLOR_JUDGE_H
#define HARNESS_ROUTINES_COLOR_JUDGE_H

#include "cvparity/color.h"
#include "harness/base/finding.h"
#include "harness/base/profile.h"

/* `call` has host views, and its `dst` holds the answer on trial. */
void judge_color(const cvp_convert_color_args *call, profile rules, finding *f);

#endif
