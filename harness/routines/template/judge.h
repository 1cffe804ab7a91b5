/* Template matching, judged window by window. The bounds are derived in docs/routines/template.md. */
#ifndef HARNESS_ROUTINES_TEMPLATE_JUDGE_H
#define HARNESS_ROUTINES_TEMPLATE_JUDGE_H

#include "cvparity/template.h"
#include "harness/base/finding.h"
#include "harness/base/profile.h"

/* `call` is valid, and on the host. A large one is judged on a sample that derives from `key`. */
void judge_template_scores(const cvp_match_template_args *call, profile rules, uint64_t key, finding *f);

#endif
