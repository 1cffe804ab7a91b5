#include "core/contracts/matrix.h"

#include "core/base/types.h"

static cvp_status check_destination(const cvp_mat *dst, const cvp_mat *src, cvp_type type, cvp_memory memory) {
    CVP_TRY(cvp_check_like("dst", dst, cvp_mat_view(NULL, src->rows, src->cols, src->channels, type, memory)));
    return cvp_check_apart_or_in_place("dst", dst, "src", src);
}

cvp_status cvp_validate_transfer(const cvp_transfer_args *args, cvp_memory from, cvp_memory to,
                                 cvp_transfer_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(cvp_check_view("src", &call->src, from));
    return check_destination(&call->dst, &call->src, call->src.type, to);
}

cvp_status cvp_validate_set_to(const cvp_set_to_args *args, cvp_memory memory, cvp_set_to_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(cvp_check_depth("dst", &call->dst, memory));
    CVP_TRY(cvp_check_mask(&call->mask, &call->dst, false, memory));
    return cvp_check_apart_or_in_place("dst", &call->dst, "mask", &call->mask);
}

cvp_status cvp_validate_copy_to(const cvp_copy_to_args *args, cvp_memory memory, cvp_copy_to_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(cvp_check_depth("src", &call->src, memory));
    CVP_TRY(check_destination(&call->dst, &call->src, call->src.type, memory));
    CVP_TRY(cvp_check_mask(&call->mask, &call->src, true, memory));
    return cvp_check_apart_or_in_place("dst", &call->dst, "mask", &call->mask);
}

cvp_status cvp_validate_convert_to(const cvp_convert_to_args *args, cvp_memory memory, cvp_convert_to_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(cvp_check_depth("src", &call->src, memory));
    CVP_TRY(cvp_check_depth("dst", &call->dst, memory));
    return check_destination(&call->dst, &call->src, call->dst.type, memory);
}

cvp_status cvp_validate_convert_fp16(const cvp_convert_fp16_args *args, cvp_memory memory,
                                     cvp_convert_fp16_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(cvp_check_view("src", &call->src, memory));
    if (call->src.type != CVP_F32 && call->src.type != CVP_F16)
        return cvp_fail(CVP_BAD_ARGUMENT, "src: is %s, and must be f32 or f16", cvp_type_name(call->src.type));
    return check_destination(&call->dst, &call->src, call->src.type == CVP_F32 ? CVP_F16 : CVP_F32, memory);
}
