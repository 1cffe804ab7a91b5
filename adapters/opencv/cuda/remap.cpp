#include "cvparity/remap.h"

#include "borders.hpp"
#include "session.hpp"

#ifdef WITH_CUDAWARPING
#include <opencv2/cudawarping.hpp>

namespace {

void remap_pixels(const cvp_remap_args &args, Session &session) {
    // That kernel would also never end at a position of 2^24, since it steps through the taps by adding 1 to an f32.
    decline_if(args.interpolation == CVP_INTERPOLATION_CUBIC, "OpenCV's cubic on CUDA has a = -0.5, not -0.75");
    // The maps are data, so any call may hold such a position.
    decline_if(args.border != CVP_BORDER_CONSTANT && args.border != CVP_BORDER_REPLICATE,
               "OpenCV's periodic borders would overflow an int and read outside at a position near 2^31");
    decline_if(args.dst.type != args.src.type, "OpenCV's remap keeps the depth");
    decline_unless_launchable(args.dst, 8);
    const GpuMat src = gpu_mat(args.src);
    GpuMat dst = gpu_mat(args.dst);
    decline_misaligned_pixels(src);
    decline_misaligned_pixels(dst);
    const int interpolation = args.interpolation == CVP_INTERPOLATION_NEAREST ? cv::INTER_NEAREST : cv::INTER_LINEAR;
    cv::cuda::remap(src, dst, gpu_mat(args.map_x), gpu_mat(args.map_y), interpolation, border_mode(args.border),
                    border_constant(args.border_value, args.src), session.stream);
}

} // namespace

Routines remap_routines() {
    return {routine<cvp_remap_args, remap_pixels>("remap")};
}
#else
Routines remap_routines() {
    return {};
}
#endif
