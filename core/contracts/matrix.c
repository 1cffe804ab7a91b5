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
    CVP_TRY(cvp_check_source(&cvp_convert_fp16_contract, &call->src, memory));
    return check_destination(&call->dst, &call->src, call->src.type == CVP_F32 ? CVP_F16 : CVP_F32, memory);
}

static cvp_status cvp_validate_upload(const cvp_upload_args *args, cvp_memory memory, cvp_upload_args *call) {
    return cvp_validate_transfer(args, CVP_HOST, memory, call);
}

static cvp_status cvp_validate_download(const cvp_download_args *args, cvp_memory memory, cvp_download_args *call) {
    return cvp_validate_transfer(args, memory, CVP_HOST, call);
}

static void add_conversion(cvp_features *found, const cvp_convert_to_args *args) {
    cvp_add_word(found, "type", cvp_type_name(args->src.type));
    cvp_add_word(found, "to", cvp_type_name(args->dst.type));
    cvp_add_number(found, "cn", args->src.channels);
    cvp_add_extent(found, args->src.rows, args->src.cols);
}

#define TRANSFERRED CVP_IMAGE(CVP_DEPTHS | CVP_BIT(CVP_F16) | CVP_BIT(CVP_S64) | CVP_BIT(CVP_U32), CVP_ANY_CHANNELS)
#define HALVED CVP_IMAGE(CVP_BIT(CVP_F32) | CVP_BIT(CVP_F16), CVP_ANY_CHANNELS)

/* clang-format off */
CVP_CONTRACT(upload, CVP_UPLOAD_DEFAULTS, cvp_upload_args, cvp_add_image(found, &args->src),
    {CVP_DATA(upload, src), TRANSFERRED},
    {CVP_OUTPUT(upload, dst), TRANSFERRED},
    {CVP_SETTING(upload, blocking)});

CVP_CONTRACT(download, CVP_DOWNLOAD_DEFAULTS, cvp_download_args, cvp_add_image(found, &args->src),
    {CVP_DATA(download, src), TRANSFERRED},
    {CVP_OUTPUT(download, dst), TRANSFERRED},
    {CVP_SETTING(download, blocking)});

CVP_CONTRACT(set_to, CVP_SET_TO_DEFAULTS, cvp_set_to_args, cvp_add_image(found, &args->dst),
    {CVP_NAMED("dst", UPDATED, set_to, dst), CVP_IMAGE(CVP_DEPTHS, CVP_ANY_CHANNELS)},
    {CVP_DATA(set_to, mask), CVP_OPTIONAL_MASK},
    {CVP_SETTING(set_to, value)});

CVP_CONTRACT(copy_to, CVP_COPY_TO_DEFAULTS, cvp_copy_to_args, cvp_add_image(found, &args->src),
    {CVP_DATA(copy_to, src), CVP_IMAGE(CVP_DEPTHS, CVP_ANY_CHANNELS)},
    {CVP_NAMED("dst", UPDATED, copy_to, dst), .types = CVP_DEPTHS, .channels = CVP_ANY_CHANNELS,
     .flags = CVP_TYPED | CVP_OPTIONAL},
    {CVP_DATA(copy_to, mask), .types = CVP_BIT(CVP_U8), .channels = CVP_ANY_CHANNELS, .flags = CVP_OPTIONAL | CVP_MASK});

CVP_CONTRACT(convert_to, CVP_CONVERT_TO_DEFAULTS, cvp_convert_to_args, add_conversion(found, args),
    {CVP_DATA(convert_to, src), CVP_IMAGE(CVP_DEPTHS, CVP_ANY_CHANNELS)},
    {CVP_OUTPUT(convert_to, dst), CVP_IMAGE(CVP_DEPTHS, CVP_ANY_CHANNELS)},
    {CVP_SETTING(convert_to, alpha)},
    {CVP_SETTING(convert_to, beta)});

CVP_CONTRACT(convert_fp16, CVP_CONVERT_FP16_DEFAULTS, cvp_convert_fp16_args, cvp_add_image(found, &args->src),
    {CVP_DATA(convert_fp16, src), HALVED},
    {CVP_OUTPUT(convert_fp16, dst), HALVED});
/* clang-format on */
