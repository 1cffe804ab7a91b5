/* Template matching, judged window by window. The bounds are derived in docs/routines/template.md. */
#ifndef HARNESS_JUDGES_TEMPLATE_H
#define HARNESS_JUDGES_TEMPLATE_H

#include "cvparity/template.h"
#include "harness/judges/finding.h"
#include "harness/judges/profile.h"

/* `call` is valid, and on the host. A large one is judged on a sample that derives from `key`. */
void judge_template_scores(const cvp_match_template_args *call, profile rules, uint64_t key, finding *f);

#endif
