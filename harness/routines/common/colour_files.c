#include "harness/routines/common/colour_files.h"

#include "harness/routines/common/operands.h"

cvp_status save_with_picture(const problem *p, const cvp_mat *got, bool is_blue_first, output_files *out) {
    const cvp_mat dst = view_of(p, got, "dst");
    CVP_TRY(outputs_write_npy(out, outputs_add(out, "dst.npy"), &dst));
    if (!picture_holds(&dst))
        return cvp_ok();
    return (is_blue_first ? picture_write_blue_first : picture_write_png)(outputs_add(out, "dst.png"), &dst);
}

picture_colours own_colours(const test_case *c) {
    (void)c;
    return PICTURE_OWN_COLOURS;
}

cvp_status save_in_own_colours(const problem *p, const cvp_mat *got, output_files *out) {
    return save_with_picture(p, got, false, out);
}
