// Conversions of colour in OpenCV's terms.
#ifndef ADAPTERS_OPENCV_COLORS_HPP
#define ADAPTERS_OPENCV_COLORS_HPP

#include <opencv2/imgproc.hpp>

#include "cvparity/color.h"
#include "plugin.hpp"

inline int conversion_code(const cvp_convert_color_args &args) {
    using namespace cv;
    static const int codes[][5] = {
        {-1, COLOR_GRAY2BGR, COLOR_GRAY2RGB, COLOR_GRAY2BGRA, COLOR_GRAY2RGBA},
        {COLOR_BGR2GRAY, -1, COLOR_BGR2RGB, COLOR_BGR2BGRA, COLOR_BGR2RGBA},
        {COLOR_RGB2GRAY, COLOR_RGB2BGR, -1, COLOR_RGB2BGRA, COLOR_RGB2RGBA},
        {COLOR_BGRA2GRAY, COLOR_BGRA2BGR, COLOR_BGRA2RGB, -1, COLOR_BGRA2RGBA},
        {COLOR_RGBA2GRAY, COLOR_RGBA2BGR, COLOR_RGBA2RGB, COLOR_RGBA2BGRA, -1},
        {COLOR_YUV2GRAY_NV12, COLOR_YUV2BGR_NV12, COLOR_YUV2RGB_NV12, COLOR_YUV2BGRA_NV12, COLOR_YUV2RGBA_NV12}};
    decline_if(is_empty(args.dst), "cvtColor refuses an empty image");
    decline_if(args.from == args.to, "cvtColor has no code for a copy");
    return codes[args.from - CVP_COLOR_GRAY][args.to - CVP_COLOR_GRAY];
}

#endif
