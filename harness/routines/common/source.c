#include "harness/routines/common/source.h"

#include "harness/base/random.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/work.h"

static bool is_in_place(const problem *p) {
    return p->count > 0 && p->operands[0].role == ROLE_IN_PLACE;
}

cvp_status add_source(problem *p, cvp_type type, cvp_mat *added) {
    if (case_has(&p->c, "in_place") && case_integer(&p->c, "in_place"))
        return add_image(p, "dst", ROLE_IN_PLACE, type, added);
    return add_image(p, "src", ROLE_INPUT, type, added);
}

cvp_status fill_source(const problem *p, const cvp_mat *src) {
    return fill_image(src, (image_fill)case_integer(&p->c, "fill"), random_key(case_data_key(&p->c), "src"));
}

cvp_status generate_source(problem *p) {
    cvp_mat src;
    CVP_TRY(add_source(p, case_depth(&p->c, "type"), &src));
    return fill_source(p, &src);
}

cvp_mat source_view(const problem *p, const cvp_mat *views) {
    return view_of(p, views, is_in_place(p) ? "dst" : "src");
}

cvp_status add_destination(problem *p, cvp_type type) {
    const cvp_mat src = source_view(p, NULL);
    if (problem_find(p, "dst", 0) >= 0)
        return cvp_ok();
    return problem_add(p, "dst", ROLE_OUTPUT, shape_of(src.rows, src.cols, src.channels, type), NULL);
}

cvp_status add_like_source(problem *p) {
    return add_destination(p, source_view(p, NULL).type);
}

work estimate_as_copy(const test_case *c) {
    const double bytes = image_bytes(c, case_depth(c, "type"));
    return with_certain(c, ALL_BYTES_CERTAIN, memory_work(bytes, bytes));
}
