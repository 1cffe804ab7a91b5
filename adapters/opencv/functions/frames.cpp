#include "cvparity/resize.h"
#include "cvparity/warp.h"

#include <algorithm>
#include <climits>

#include "colors.hpp"
#include "routines.hpp"

namespace frame_family {

int interpolation_flag(cvp_interpolation interpolation) {
    static const int flags[] = {cv::INTER_NEAREST, cv::INTER_LINEAR, cv::INTER_CUBIC, cv::INTER_AREA};
    return flags[interpolation - CVP_INTERPOLATION_NEAREST];
}

void resize(const cvp_resize_args &args) {
    const cvp_mat &from = args.src, &to = args.dst;
    const bool grows = to.rows > from.rows || to.cols > from.cols, shrinks = to.rows < from.rows || to.cols < from.cols;
    decline_if(is_empty(to), "cv::resize refuses an empty image");
    decline_if(args.interpolation == CVP_INTERPOLATION_AREA && grows && shrinks,
               "where one side grows, cv::resize takes two pixels of the other, and not their area");
    Image dst = image(to);
    cv::resize(image(from), dst, dst.size(), 0, 0, interpolation_flag(args.interpolation));
}

void warp(const cvp_warp_args &args) {
    static const int borders[] = {cv::BORDER_CONSTANT, cv::BORDER_REPLICATE, cv::BORDER_REFLECT, cv::BORDER_REFLECT_101,
                                  cv::BORDER_WRAP};
    decline_if(is_empty(args.dst), "OpenCV's warps take an empty size as the source's");
    decline_if(std::max(args.src.rows, args.src.cols) >= SHRT_MAX, "OpenCV's warps refuse a side of 32,767 or more");
    const cv::Scalar value = args.border == CVP_BORDER_CONSTANT ? scalar(args.border_value) : cv::Scalar();
    const int flags = interpolation_flag(args.interpolation) | (args.inverse ? cv::WARP_INVERSE_MAP : 0);
    const int border = borders[args.border - CVP_BORDER_CONSTANT];
    Image dst = image(args.dst);
    const cv::Mat matrix = on_host(args.matrix);
    if (args.matrix.rows == 2)
        cv::warpAffine(image(args.src), dst, matrix, dst.size(), flags, border, value);
    else
        cv::warpPerspective(image(args.src), dst, matrix, dst.size(), flags, border, value);
}

void convert_color(const cvp_convert_color_args &args) {
    const int code = conversion_code(args);
    if (args.from == CVP_COLOR_NV12) {
        const bool is_full = args.encoding == CVP_ENCODING_BT601_FULL || args.encoding == CVP_ENCODING_BT709_FULL;
        if (args.to == CVP_COLOR_GRAY)
            decline_if(!is_full || is_given(args.chroma),
                       "cvtColor copies the luma of stacked planes, as in full range");
        else
            decline_if(args.encoding != CVP_ENCODING_BT601_LIMITED, "cvtColor decodes BT.601's limited range alone");
        decline_if(args.dst.rows % 2 != 0 || args.dst.cols % 2 != 0, "cvtColor refuses NV12 with an odd side");
    }
    Image dst = image(args.dst);
    if (is_given(args.chroma))
        cv::cvtColorTwoPlane(image(args.src), image(args.chroma), dst, code);
    else
        cv::cvtColor(image(args.src), dst, code);
}

} // namespace frame_family

Routines frame_routines() {
    return {routine<cvp_resize_args, frame_family::resize>("resize"),
            routine<cvp_warp_args, frame_family::warp>("warp"),
            routine<cvp_convert_color_args, frame_family::convert_color>("convert_color")};
}
