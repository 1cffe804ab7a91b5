#include "harness/routines/matrix/destination.h"

#include <string.h>

#include "harness/base/random.h"
#include "harness/routines/common/image_masks.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/work.h"

cvp_status add_masked_destination(problem *p, cvp_type type) {
    cvp_mat dst;
    CVP_TRY(add_image(p, "dst", ROLE_UPDATED, type, &dst));
    fill_image(&dst, IMAGE_BITS, random_key(case_data_key(&p->c), "dst"));
    return cvp_ok();
}

exact_trial destination_trial(const problem *p, const cvp_mat *got) {
    return (exact_trial){.name = "dst",
                         .got = view_of(p, got, "dst"),
                         .mask = view_of(p, NULL, "mask"),
                         .before = view_of(p, NULL, "dst")};
}

void judge_copied_source(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    const cvp_mat src = source_view(p, NULL);
    const exact_trial trial = destination_trial(p, got);
    judge_copy(&trial, &src, f);
}

work masked_write_work(const test_case *c, int32_t sources) {
    const double bytes = mask_share(c) * image_bytes(c, case_depth(c, "type"));
    /* Memory is written in whole sectors, so one that is only partly selected is read first. */
    const bool is_partial = case_has_mask(c) && strcmp(case_choice(c, "mask"), "full") != 0;
    return with_certain(c, ALL_BYTES_CERTAIN, memory_work((sources + is_partial) * bytes + mask_bytes(c), bytes));
}
