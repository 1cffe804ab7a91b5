#include "harness/engine/calls/aftermath.h"

#include "harness/base/text.h"

cvp_status settle_answer(const invocation *v, cvp_status answer, finding *f) {
    CVP_TRY(invocation_check_scratch(v, f));
    if (answer.code != CVP_UNSUPPORTED || !f->wrong)
        return answer;
    append_text(f->detail, sizeof f->detail, ", in a call that was then declined: %s", answer.message);
    return cvp_ok();
}

cvp_status collect_answer(stage *s, const invocation *v, cvp_status answer, finding *f) {
    if (answer.code != CVP_UNSUPPORTED)
        CVP_TRY(answer);
    CVP_TRY(stage_collect(s, f));
    return settle_answer(v, answer, f);
}
