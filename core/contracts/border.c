#include "core/contracts/border.h"

#include "core/contracts/validate.h"

cvp_status cvp_check_border(const char *name, cvp_border border) {
    if (border < CVP_BORDER_CONSTANT || border > CVP_BORDER_WRAP)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: is %d, and must be constant, replicate, reflect, reflect101 or wrap",
                        name, (int32_t)border);
    return cvp_ok();
}

cvp_status cvp_check_filterable(const char *name, const cvp_mat *view, cvp_memory memory) {
    CVP_TRY(cvp_check_view(name, view, memory));
    if (view->type != CVP_U8 && view->type != CVP_U16 && view->type != CVP_S16 && view->type != CVP_F32)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: is %s, and must be u8, u16, s16 or f32", name,
                        cvp_type_name(view->type));
    if (view->channels == 2)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: has 2 channels, and must have 1, 3 or 4", name);
    return cvp_ok();
}

void cvp_convert_border_value(cvp_type type, double value[4]) {
    const cvp_traits *traits = cvp_traits_of(type);
    double pixel[4];
    traits->store(value, 4, pixel);
    traits->load(pixel, 4, value);
}
