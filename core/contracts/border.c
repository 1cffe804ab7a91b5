#include "core/contracts/border.h"

#include "core/contracts/validate.h"

cvp_status cvp_check_border(const char *name, cvp_border border) {
    if (border < CVP_BORDER_CONSTANT || border > CVP_BORDER_WRAP)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: is %d, and must be constant, replicate, reflect, reflect101 or wrap",
                        name, (int32_t)border);
    return cvp_ok();
}

void cvp_convert_border_value(cvp_type type, double value[4]) {
    const cvp_traits *traits = cvp_traits_of(type);
    double pixel[4];
    traits->store(value, 4, pixel);
    traits->load(pixel, 4, value);
}
