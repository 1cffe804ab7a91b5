#include "harness/routines/common/resampled.h"

#include "core/base/types.h"
#include "harness/routines/common/operands.h"

static cvp_mat resized(const test_case *c, cvp_mat src) {
    return shape_of(case_has(c, "height") ? case_integer(c, "height") : src.rows,
                    case_has(c, "width") ? case_integer(c, "width") : src.cols, src.channels, src.type);
}

cvp_mat target_shape(const test_case *c) {
    return resized(c, image_shape(c, cvp_type_named(case_choice(c, "type"))));
}

cvp_status refuse_target(const test_case *c) {
    const cvp_mat dst = target_shape(c);
    if (case_values(c) == 0 && !cvp_is_empty(&dst))
        return cvp_fail(CVP_BAD_ARGUMENT, "the source is empty, but dst is not");
    if (case_real(c, "rows") > INT32_MAX || case_real(c, "cols") > INT32_MAX)
        return cvp_fail(CVP_BAD_ARGUMENT, "rows, cols: must be below 2^31");
    return cvp_ok();
}

cvp_status add_target(problem *p) {
    return problem_add(p, "dst", ROLE_OUTPUT, resized(&p->c, view_of(p, NULL, "src")), NULL);
}

void pass_target_size(const problem *p, cvp_mat *dst) {
    const cvp_mat made = view_of(p, NULL, "dst"), asked = resized(&p->c, made);
    dst->rows += asked.rows - made.rows;
    dst->cols += asked.cols - made.cols;
}
