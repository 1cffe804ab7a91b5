#include "cvparity/remap.h"

#include "borders.hpp"
#include "session.hpp"

#ifdef WITH_CUDAWARPING
#include <opencv2/cudawarping.hpp>

namespace {

struct RemapModes {
    int interpolation, border;
    cv::Scalar constant;
};

// NaN is harmless: OpenCV takes it for 0, or finds no taps.
bool maps_exceed(const cvp_remap_args &args, double limit, Session &session) {
    for (const cvp_mat &view : {args.map_x, args.map_y}) {
        const cv::Mat_<float> map = downloaded(view, session);
        if (std::any_of(map.begin(), map.end(), [=](float at) { return static_cast<double>(std::abs(at)) > limit; }))
            return true;
    }
    return false;
}

void decline_unsafe_positions(const cvp_remap_args &args, Session &session) {
    if (args.border == CVP_BORDER_CONSTANT || args.border == CVP_BORDER_REPLICATE)
        return;
    const auto limit = static_cast<double>(INT_MAX - 2 * std::max(args.src.rows, args.src.cols));
    decline_if(maps_exceed(args, limit, session), "OpenCV's border would overflow an int and read outside");
}

RemapModes remap_modes(const cvp_remap_args &args, Session &session) {
    // That kernel would also never end at a position of 2^24, since it steps through the taps by adding 1 to an f32.
    decline_if(args.interpolation == CVP_INTERPOLATION_CUBIC, "OpenCV's cubic on CUDA has a = -0.5, not -0.75");
    decline_if(args.dst.type != args.src.type, "OpenCV's remap keeps the depth");
    decline_unless_launchable(args.dst, 8);
    decline_misaligned_pixels(gpu_mat(args.src));
    decline_misaligned_pixels(gpu_mat(args.dst));
    decline_unsafe_positions(args, session);
    return {args.interpolation == CVP_INTERPOLATION_NEAREST ? cv::INTER_NEAREST : cv::INTER_LINEAR,
            border_mode(args.border), border_constant(args.border_value, args.src)};
}

void remap_pixels(const cvp_remap_args &args, Session &session) {
    const auto &modes = session.prepared_as<RemapModes>();
    GpuMat dst = gpu_mat(args.dst);
    cv::cuda::remap(gpu_mat(args.src), dst, gpu_mat(args.map_x), gpu_mat(args.map_y), modes.interpolation, modes.border,
                    modes.constant, session.stream);
}

} // namespace

Routines remap_routines() {
    return {prepared_routine<cvp_remap_args, remap_modes, remap_pixels>("remap")};
}
#else
Routines remap_routines() {
    return {};
}
#endif
