#include "harness/suites/matrix/operands.h"

#include <string.h>

#include "harness/engine/random.h"

static bool is_in_place(const problem *p) {
    return p->count > 0 && p->operands[0].role == ROLE_IN_PLACE;
}

cvp_status add_source(problem *p, cvp_type type, cvp_mat *added) {
    if (case_has(&p->c, "in_place") && case_integer(&p->c, "in_place"))
        return add_image(p, "dst", ROLE_IN_PLACE, type, added);
    return add_image(p, "src", ROLE_INPUT, type, added);
}

void fill_source(const problem *p, const cvp_mat *src) {
    fill_image(src, (image_fill)case_integer(&p->c, "fill"), random_key(case_data_key(&p->c), "src"));
}

cvp_mat source_view(const problem *p, const cvp_mat *views) {
    return problem_view(p, views, is_in_place(p) ? "dst" : "src", 0);
}

cvp_status require_source(const problem *p, cvp_mat *src) {
    return require_operand(p, is_in_place(p) ? "dst" : "src", src);
}

cvp_status add_destination(problem *p, cvp_type type) {
    const cvp_mat src = source_view(p, NULL);
    if (problem_find(p, "dst", 0) >= 0)
        return cvp_ok();
    return problem_add(p, "dst", ROLE_OUTPUT, shape_of(src.rows, src.cols, src.channels, type), NULL);
}

cvp_status add_masked_destination(problem *p, cvp_type type) {
    cvp_mat dst;
    CVP_TRY(add_image(p, "dst", ROLE_UPDATED, type, &dst));
    fill_image(&dst, IMAGE_BITS, random_key(case_data_key(&p->c), "dst"));
    return cvp_ok();
}

cvp_status update_loaded_destination(problem *p) {
    const int32_t dst = problem_find(p, "dst", 0);
    if (dst >= 0 && p->operands[dst].role == ROLE_INPUT)
        p->operands[dst].role = ROLE_UPDATED;
    CVP_TRY(refuse_repeated(p, "dst"));
    return refuse_repeated(p, "mask");
}

exact_trial destination_trial(const problem *p, const cvp_mat *got) {
    return (exact_trial){.name = "dst",
                         .got = problem_view(p, got, "dst", 0),
                         .mask = problem_view(p, NULL, "mask", 0),
                         .before = problem_view(p, NULL, "dst", 0)};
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
    return memory_work((sources + is_partial) * bytes + mask_bytes(c), bytes);
}
