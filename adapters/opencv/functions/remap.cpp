#include "cvparity/remap.h"

#include <algorithm>
#include <climits>

#include <opencv2/imgproc.hpp>

#include "routines.hpp"

namespace remap_family {

void remap(const cvp_remap_args &args) {
    static const int interpolations[] = {cv::INTER_NEAREST, cv::INTER_LINEAR, cv::INTER_CUBIC};
    static const int borders[] = {cv::BORDER_CONSTANT, cv::BORDER_REPLICATE, cv::BORDER_REFLECT, cv::BORDER_REFLECT_101,
                                  cv::BORDER_WRAP};
    decline_if(is_empty(args.dst), "cv::remap refuses empty maps");
    decline_if(args.dst.type != args.src.type, "cv::remap keeps the depth");
    decline_if(std::max({args.src.rows, args.src.cols, args.dst.rows, args.dst.cols}) >= SHRT_MAX,
               "cv::remap refuses a side of 32,767 or more");
    // Near an edge its cubic subtracts the value and adds it back, whatever the border, and so loses digits.
    const cv::Scalar value = args.border == CVP_BORDER_CONSTANT ? scalar(args.border_value) : cv::Scalar();
    Image dst = image(args.dst);
    cv::remap(image(args.src), dst, image(args.map_x), image(args.map_y),
              interpolations[args.interpolation - CVP_INTERPOLATION_NEAREST],
              borders[args.border - CVP_BORDER_CONSTANT], value);
}

} // namespace remap_family

Routines remap_routines() {
    return {routine<cvp_remap_args, remap_family::remap>("remap")};
}
