#include "cvparity/geometry.h"

#include <opencv2/cudaarithm.hpp>

#include "session.hpp"

namespace {

void transpose_pixels(const cvp_transpose_args &args, Session &session) {
    decline_unless_launchable(args.src, 16);
    const size_t bytes = gpu_mat(args.src).elemSize();
    decline_if(bytes != 1 && bytes != 4 && bytes != 8, "OpenCV transposes pixels of 1, 4 or 8 bytes");
    const auto image = bytes == 1 ? npp_image : gpu_mat;
    const GpuMat src = image(args.src);
    GpuMat dst = image(args.dst);
    decline_misaligned_pixels(src);
    decline_misaligned_pixels(dst);
    cv::cuda::transpose(src, dst, session.stream);
}

void flip_pixels(const cvp_flip_args &args, Session &session) {
    const cvp_type type = args.src.type;
    decline_if(type == CVP_S8 || type == CVP_S16 || type == CVP_F64 || args.src.channels == 2,
               "OpenCV flips u8, u16, s32 and f32 of 1, 3 or 4 channels");
    const GpuMat src = npp_image(args.src);
    GpuMat dst = npp_image(args.dst);
    decline_if(src.data == dst.data && (src.rows % 2 != 0 || src.cols % 2 != 0), "OpenCV flips no odd side in place");
    const int code = args.axis == CVP_FLIP_X ? 1 : args.axis == CVP_FLIP_Y ? 0 : -1;
    cv::cuda::flip(src, dst, code, session.stream);
}

} // namespace

Routines geometry_routines() {
    return {routine<cvp_transpose_args, transpose_pixels>("transpose"), routine<cvp_flip_args, flip_pixels>("flip")};
}
