#include "cvparity/resize.h"
#include "cvparity/warp.h"

#include "borders.hpp"
#include "colors.hpp"
#include "session.hpp"

#ifdef WITH_CUDAWARPING
#include <opencv2/cudawarping.hpp>
#endif
#ifdef WITH_CUDAIMGPROC
#include <opencv2/cudaimgproc.hpp>
#endif

namespace frame_family {

#ifdef WITH_CUDAWARPING
void resize(const cvp_resize_args &args, Session &session) {
    const bool is_area = args.interpolation == CVP_INTERPOLATION_AREA;
    decline_if(!is_area && args.interpolation != CVP_INTERPOLATION_NEAREST,
               "OpenCV's interpolation on CUDA aligns the first pixels, and not the centres");
    decline_if(is_area && (args.dst.rows >= args.src.rows || args.dst.cols >= args.src.cols),
               "OpenCV's area on CUDA is linear unless both sides shrink");
    GpuMat dst = npp_image(args.dst);
    cv::cuda::resize(npp_image(args.src), dst, dst.size(), 0, 0, is_area ? cv::INTER_AREA : cv::INTER_NEAREST,
                     session.stream);
}

// Its kernels read outside at positions beyond an int.
cv::Mat checked_matrix(const cvp_warp_args &args, Session &session) {
    constexpr double FARTHEST = 0x1p24;
    decline_if(args.interpolation == CVP_INTERPOLATION_CUBIC, "OpenCV's cubic on CUDA has a = -0.5, not -0.75");
    cv::Mat given;
    downloaded(args.matrix, session).convertTo(given, CV_64F);
    cv::Matx33d backward = cv::Matx33d::eye();
    std::copy(given.begin<double>(), given.end<double>(), backward.val);
    if (!args.inverse)
        backward = backward.inv();
    for (const double row : {0.0, double(args.dst.rows)})
        for (const double col : {0.0, double(args.dst.cols)}) {
            const cv::Vec3d place = backward * cv::Vec3d(col, row, 1);
            const bool is_near = std::hypot(place[0], place[1]) < FARTHEST * std::abs(place[2]);
            decline_if(!(is_near && place[2] * backward(2, 2) > 0), "OpenCV would read outside at a far position");
        }
    return given;
}

void warp(const cvp_warp_args &args, Session &session) {
    const auto &matrix = session.prepared_as<cv::Mat>();
    const int interpolation = args.interpolation == CVP_INTERPOLATION_NEAREST ? cv::INTER_NEAREST : cv::INTER_LINEAR;
    GpuMat dst = npp_image(args.dst);
    const int flags = interpolation | (args.inverse ? cv::WARP_INVERSE_MAP : 0), border = border_mode(args.border);
    const cv::Scalar value = border_constant(args.border_value, args.src);
    if (matrix.rows == 2)
        cv::cuda::warpAffine(npp_image(args.src), dst, matrix, dst.size(), flags, border, value, session.stream);
    else
        cv::cuda::warpPerspective(npp_image(args.src), dst, matrix, dst.size(), flags, border, value, session.stream);
}
#endif

#ifdef WITH_CUDAIMGPROC
void convert_color(const cvp_convert_color_args &args, Session &session) {
    decline_if(args.from == CVP_COLOR_NV12, "OpenCV's cvtColor on CUDA has no NV12");
    const int code = conversion_code(args);
    GpuMat dst = npp_image(args.dst);
    cv::cuda::cvtColor(npp_image(args.src), dst, code, 0, session.stream);
}
#endif

} // namespace frame_family

Routines frame_routines() {
    Routines rows;
#ifdef WITH_CUDAWARPING
    rows.push_back(routine<cvp_resize_args, frame_family::resize>("resize"));
    rows.push_back(prepared_routine<cvp_warp_args, frame_family::checked_matrix, frame_family::warp>("warp"));
#endif
#ifdef WITH_CUDAIMGPROC
    rows.push_back(routine<cvp_convert_color_args, frame_family::convert_color>("convert_color"));
#endif
    return rows;
}
