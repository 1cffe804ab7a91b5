#include "cvparity/matrix.h"

#include "session.hpp"

namespace {

void upload(const cvp_upload_args &args, Session &session) {
    decline_if(is_empty(args.src), "OpenCV transfers no empty matrix");
    gpu_mat(args.dst).upload(mat(args.src), session.stream);
    if (args.blocking)
        session.stream.waitForCompletion();
}

void download(const cvp_download_args &args, Session &session) {
    decline_if(is_empty(args.src), "OpenCV transfers no empty matrix");
    gpu_mat(args.src).download(mat(args.dst), session.stream);
    if (args.blocking)
        session.stream.waitForCompletion();
}

void set_to(const cvp_set_to_args &args, Session &session) {
    decline_unless_launchable(args.dst, TRANSFORM_BLOCK_ROWS);
    GpuMat dst = gpu_mat(args.dst);
    decline_misaligned_pixels(dst);
    dst.setTo(scalar(args.value), gpu_mat(args.mask), session.stream);
}

void copy_to(const cvp_copy_to_args &args, Session &session) {
    decline_unless_launchable(args.src, TRANSFORM_BLOCK_ROWS);
    const GpuMat src = gpu_mat(args.src), mask = gpu_mat(args.mask);
    GpuMat dst = gpu_mat(args.dst);
    if (mask.empty()) {
        src.copyTo(dst, session.stream);
        return;
    }
    if (mask.channels() != src.channels()) {
        decline_misaligned_pixels(src);
        decline_misaligned_pixels(dst);
    }
    src.copyTo(dst, cv::_InputArray(mask), session.stream);
}

void convert_to(const cvp_convert_to_args &args, Session &session) {
    decline_unless_launchable(args.src, TRANSFORM_BLOCK_ROWS);
    GpuMat dst = gpu_mat(args.dst);
    if (args.alpha == 1 && args.beta == 0)
        gpu_mat(args.src).convertTo(dst, dst.type(), session.stream);
    else
        gpu_mat(args.src).convertTo(dst, dst.type(), args.alpha, args.beta, session.stream);
}

// convertFp16 keeps halves in s16.
GpuMat with_s16_for_f16(cvp_mat view) {
    view.type = view.type == CVP_F16 ? CVP_S16 : view.type;
    return gpu_mat(view);
}

void convert_fp16(const cvp_convert_fp16_args &args, Session &session) {
    decline_unless_launchable(args.src, TRANSFORM_BLOCK_ROWS);
    GpuMat dst = with_s16_for_f16(args.dst);
    cv::cuda::convertFp16(with_s16_for_f16(args.src), dst, session.stream);
}

} // namespace

Routines matrix_routines() {
    return {routine<cvp_upload_args, upload>("upload", Waits::yes),
            routine<cvp_download_args, download>("download", Waits::yes),
            routine<cvp_set_to_args, set_to>("set_to"),
            routine<cvp_copy_to_args, copy_to>("copy_to"),
            routine<cvp_convert_to_args, convert_to>("convert_to"),
            routine<cvp_convert_fp16_args, convert_fp16>("convert_fp16")};
}
