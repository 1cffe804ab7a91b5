#include "harness/routines/common/images.h"

#include "harness/base/random.h"

const char *const depth_names[] = {"u8", "s8", "u16", "s16", "s32", "f32", "f64", NULL};
const char *const u8_name[] = {"u8", NULL};
const char *const common_formats[] = {"type=u8,cn=1",    "type=f32,cn=1",   "type=u8,cn=3",
                                      "type=u8,cn=4",    "type=u16,cn=1",   "type=s16,cn=1",
                                      "type=f32,cn=3,4", "type=u16,cn=3,4", NULL};
const char *const common_frames[] = {"type=u8,cn=3", "type=u8,cn=1", "type=u8,cn=4", "type=f32,cn=1,3", NULL};

cvp_type case_depth(const test_case *c, const char *key) {
    return (cvp_type)(case_integer(c, key) + 1);
}

cvp_mat image_shape(const test_case *c, cvp_type type) {
    return shape_of(case_integer(c, "rows"), case_integer(c, "cols"), (int32_t)case_integer(c, "cn"), type);
}

double image_bytes(const test_case *c, cvp_type type) {
    return case_real(c, "rows") * case_real(c, "cols") * case_real(c, "cn") * cvp_type_size(type);
}

cvp_status add_image(problem *p, const char *name, operand_role role, cvp_type type, cvp_mat *added) {
    const cvp_mat shape = image_shape(&p->c, type);
    CVP_TRY(problem_add(p, name, role, shape, added));
    if (p->count == 1 && case_has(&p->c, "x"))
        p->operands[0].shift = (int32_t)case_integer(&p->c, "x") * shape.channels;
    return cvp_ok();
}

cvp_status add_filled_image(problem *p, const char *name, operand_role role, cvp_type type) {
    cvp_mat image;
    CVP_TRY(add_image(p, name, role, type, &image));
    return fill_image(&image, (image_fill)case_integer(&p->c, "fill"), random_key(case_data_key(&p->c), name));
}
