#include "cvparity/arithmetic.h"

#include <cmath>

#include <opencv2/cudaarithm.hpp>
#ifdef WITH_CUDAIMGPROC
#include <opencv2/cudaimgproc.hpp>
#endif

#include "session.hpp"

namespace {

void minimum(const cvp_min_args &args, Session &session) {
    decline_unless_launchable(args.src, TRANSFORM_BLOCK_ROWS);
    const GpuMat src = gpu_mat(args.src), other = gpu_mat(args.other);
    GpuMat dst = gpu_mat(args.dst);
    const auto all_aligned = [&](size_t start_bytes, size_t step_bytes) {
        return is_aligned(src, start_bytes, step_bytes) && is_aligned(other, start_bytes, step_bytes) &&
               is_aligned(dst, start_bytes, step_bytes);
    };
    const bool by_words = (src.depth() == CV_8U || src.depth() == CV_16U) && all_aligned(32, 1) &&
                          static_cast<size_t>(src.cols) * src.elemSize() % 4 == 0; // all that OpenCV's fast path asks
    decline_if(by_words && !all_aligned(32, 4), "OpenCV's min would fault on this pitch");
    cv::cuda::min(src, other, dst, session.stream);
}

void power(const cvp_pow_args &args, Session &session) {
    decline_unless_launchable(args.src, TRANSFORM_BLOCK_ROWS);
    const bool in_f64 = args.src.type == CVP_S32 || args.src.type == CVP_F64;
    const bool is_odd = std::abs(std::fmod(args.power, 2)) == 1;
    decline_if(!in_f64 && is_odd && std::abs(args.power) > 0x1p24,
               "the contract rounds this odd power to an even f32, and OpenCV documents the exact one");
    GpuMat dst = gpu_mat(args.dst);
    cv::cuda::pow(gpu_mat(args.src), args.power, dst, session.stream);
}

// Whether each row starts at the same byte of a word in both.
bool aligned_alike(const GpuMat &a, const GpuMat &b) {
    return reinterpret_cast<uintptr_t>(a.data) % 4 == reinterpret_cast<uintptr_t>(b.data) % 4 &&
           a.step % 4 == b.step % 4;
}

void shift_left(const cvp_lshift_args &args, Session &session) {
    decline_if(args.src.channels == 2, "OpenCV's lshift refuses two channels");
    const cv::Scalar_<int> counts(args.count[0], args.count[1], args.count[2], args.count[3]);
    const GpuMat src = npp_image(args.src);
    GpuMat dst = npp_image(args.dst);
    decline_if(src.channels() == 3 && !aligned_alike(src, dst),
               "NPP's shift can fault on three channels whose rows are aligned differently");
    cv::cuda::lshift(src, counts, dst, session.stream);
}

#ifdef WITH_CUDAIMGPROC
void blend_linear(const cvp_blend_linear_args &args, Session &session) {
    decline_unless_launchable(args.src, 16);
    const GpuMat src = gpu_mat(args.src), other = gpu_mat(args.other);
    GpuMat dst = gpu_mat(args.dst);
    if (src.type() == CV_8UC4)
        for (const GpuMat &image : {src, other, dst})
            decline_misaligned_pixels(image);
    cv::cuda::blendLinear(src, other, gpu_mat(args.src_weight), gpu_mat(args.other_weight), dst, session.stream);
}
#endif

} // namespace

Routines arithmetic_routines() {
    Routines rows = {routine<cvp_min_args, minimum>("min"), routine<cvp_pow_args, power>("pow"),
                     routine<cvp_lshift_args, shift_left>("lshift")};
#ifdef WITH_CUDAIMGPROC
    rows.push_back(routine<cvp_blend_linear_args, blend_linear>("blend_linear"));
#endif
    return rows;
}
