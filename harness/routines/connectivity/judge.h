/* connectivity_mask, judged exactly from its inputs. */
#ifndef HARNESS_ROUTINES_CONNECTIVITY_JUDGE_H
#define HARNESS_ROUTINES_CONNECTIVITY_JUDGE_H

#include "cvparity/connectivity.h"
#include "harness/base/finding.h"

/* `call` has host views, and its `dst` holds the answer on trial. */
void judge_connectivity(const cvp_connectivity_mask_args *call, finding *f);

#endif
