#include "harness/routines/pyramid/layers.h"

#include "harness/base/random.h"
#include "harness/routines/common/operands.h"

const char *const pyramid_type_names[] = {"u8", "u16", "f32", NULL};

cvp_type pyramid_type(const test_case *c) {
    static const cvp_type types[] = {CVP_U8, CVP_U16, CVP_F32};
    return types[case_integer(c, "type")];
}

cvp_status add_layers(problem *p, operand_role role) {
    cvp_mat layer = view_of(p, NULL, "src");
    for (int64_t i = 0; i < case_integer(&p->c, "layers") && layer.rows > 1 && layer.cols > 1; i++) {
        CVP_TRY(problem_add(p, "layer", role, shape_of(layer.rows / 2, layer.cols / 2, layer.channels, layer.type),
                            &layer));
        if (role == ROLE_INPUT)
            CVP_TRY(fill_image(&layer, (image_fill)case_integer(&p->c, "fill"),
                               random_bits(random_key(case_data_key(&p->c), "layer"), (uint64_t)i)));
    }
    return cvp_ok();
}
