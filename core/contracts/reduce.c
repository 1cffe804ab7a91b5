#include "core/contracts/reduce.h"

#include "core/base/types.h"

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

#define VALIDATOR(routine, kind)                                                                                       \
    static cvp_status cvp_validate_##routine(const void *args, cvp_memory memory, cvp_reduce_call *call) {             \
        return cvp_validate_reduction(kind, args, memory, call);                                                       \
    }
VALIDATOR(sum, CVP_REDUCE_SUM)
VALIDATOR(abs_sum, CVP_REDUCE_ABS_SUM)
VALIDATOR(sqr_sum, CVP_REDUCE_SQR_SUM)
VALIDATOR(min_max, CVP_REDUCE_MIN_MAX)
VALIDATOR(min_max_loc, CVP_REDUCE_MIN_MAX_LOC)
VALIDATOR(count_non_zero, CVP_REDUCE_COUNT_NON_ZERO)

/* clang-format off */
#define SUM_CONTRACT(routine)                                                                                          \
    CVP_CONTRACT(routine, CVP_SUM_DEFAULTS, cvp_reduce_call, cvp_add_image(found, &args->src),                         \
        {CVP_DATA(routine, src), CVP_IMAGE(CVP_DEPTHS, CVP_ANY_CHANNELS)},                                             \
        {CVP_DATA(routine, mask), CVP_OPTIONAL_MASK},                                                                  \
        {CVP_OUTPUT(routine, sum), CVP_PLANE(CVP_F64)})
SUM_CONTRACT(sum);
SUM_CONTRACT(abs_sum);
SUM_CONTRACT(sqr_sum);

CVP_CONTRACT(min_max, CVP_MIN_MAX_DEFAULTS, cvp_reduce_call, cvp_add_image(found, &args->src),
    {CVP_DATA(min_max, src), CVP_IMAGE(CVP_DEPTHS, CVP_ONE_CHANNEL)},
    {CVP_DATA(min_max, mask), CVP_OPTIONAL_MASK},
    {CVP_OUTPUT(min_max, values), CVP_PLANE(CVP_F64)});

CVP_CONTRACT(min_max_loc, CVP_MIN_MAX_LOC_DEFAULTS, cvp_reduce_call, cvp_add_image(found, &args->src),
    {CVP_DATA(min_max_loc, src), CVP_IMAGE(CVP_DEPTHS, CVP_ONE_CHANNEL)},
    {CVP_DATA(min_max_loc, mask), CVP_OPTIONAL_MASK},
    {CVP_OUTPUT(min_max_loc, values), CVP_PLANE(CVP_F64)},
    {CVP_OUTPUT(min_max_loc, locations), CVP_PLANE(CVP_S64)});

CVP_CONTRACT(count_non_zero, CVP_COUNT_NON_ZERO_DEFAULTS, cvp_reduce_call,
    cvp_add_image(found, &args->src),
    {CVP_DATA(count_non_zero, src), CVP_IMAGE(CVP_DEPTHS, CVP_ONE_CHANNEL)},
    {CVP_OUTPUT(count_non_zero, count), CVP_PLANE(CVP_S64)});

CVP_CONTRACT(integral, CVP_INTEGRAL_DEFAULTS, cvp_integral_args,
    (cvp_add_word(found, "type", cvp_type_name(CVP_U8)), cvp_add_extent(found, args->src.rows, args->src.cols)),
    {CVP_DATA(integral, src), CVP_IMAGE(CVP_BIT(CVP_U8), CVP_ONE_CHANNEL)},
    {CVP_OUTPUT(integral, dst), CVP_PLANE(CVP_U32)});
/* clang-format on */
