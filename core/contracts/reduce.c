#include "core/contracts/reduce.h"

static cvp_status load(const void *args, cvp_reduce_call *call) {
    if (call->kind == CVP_REDUCE_COUNT_NON_ZERO) {
        cvp_count_non_zero_args own;
        CVP_TRY(CVP_LOAD_ARGS(&own, args));
        *call = (cvp_reduce_call){.kind = call->kind, .src = own.src, .result = own.count};
    } else if (call->kind == CVP_REDUCE_MIN_MAX_LOC) {
        cvp_min_max_loc_args own;
        CVP_TRY(CVP_LOAD_ARGS(&own, args));
        *call = (cvp_reduce_call){call->kind, own.src, own.mask, own.values, own.locations};
    } else if (call->kind == CVP_REDUCE_MIN_MAX) {
        cvp_min_max_args own;
        CVP_TRY(CVP_LOAD_ARGS(&own, args));
        *call = (cvp_reduce_call){call->kind, own.src, own.mask, own.values, {0}};
    } else {
        cvp_sum_args own;
        CVP_TRY(CVP_LOAD_ARGS(&own, args));
        *call = (cvp_reduce_call){call->kind, own.src, own.mask, own.sum, {0}};
    }
    return cvp_ok();
}

static cvp_status check_output(const cvp_reduce_call *call, const char *name, const cvp_mat *output, cvp_mat wanted) {
    CVP_TRY(cvp_check_like(name, output, wanted));
    CVP_TRY(cvp_check_apart(name, output, "src", &call->src));
    return cvp_check_apart(name, output, "mask", &call->mask);
}

cvp_status cvp_validate_reduction(cvp_reduction kind, const void *args, cvp_memory memory, cvp_reduce_call *call) {
    call->kind = kind;
    CVP_TRY(load(args, call));
    CVP_TRY(cvp_check_depth("src", &call->src, memory));
    CVP_TRY(cvp_check_mask(&call->mask, &call->src, false, memory));
    if (kind <= CVP_REDUCE_SQR_SUM)
        return check_output(call, "sum", &call->result, cvp_mat_view(NULL, 1, call->src.channels, 1, CVP_F64, memory));

    if (call->src.channels != 1)
        return cvp_fail(CVP_BAD_ARGUMENT, "src: has %d channels, and must have 1", call->src.channels);
    if (kind == CVP_REDUCE_COUNT_NON_ZERO)
        return check_output(call, "count", &call->result, cvp_mat_view(NULL, 1, 1, 1, CVP_S64, memory));
    CVP_TRY(check_output(call, "values", &call->result, cvp_mat_view(NULL, 1, 2, 1, CVP_F64, memory)));
    if (kind == CVP_REDUCE_MIN_MAX)
        return cvp_ok();
    CVP_TRY(check_output(call, "locations", &call->locations, cvp_mat_view(NULL, 2, 2, 1, CVP_S64, memory)));
    return cvp_check_apart("locations", &call->locations, "values", &call->result);
}

cvp_status cvp_validate_integral(const cvp_integral_args *args, cvp_memory memory, cvp_integral_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    const cvp_mat *src = &call->src;
    CVP_TRY(cvp_check_like("src", src, cvp_mat_view(NULL, src->rows, src->cols, 1, CVP_U8, memory)));
    CVP_TRY(cvp_check_like("dst", &call->dst, cvp_mat_view(NULL, src->rows + 1, src->cols + 1, 1, CVP_U32, memory)));
    return cvp_check_apart("dst", &call->dst, "src", src);
}
