#include "cvparity/geometry.h"

#include "routines.hpp"

namespace geometry {

void transpose(const cvp_transpose_args &args) {
    Image dst = image(args.dst);
    cv::transpose(image(args.src), dst);
}

// OpenCV's code names the axis that stays.
void flip(const cvp_flip_args &args) {
    Image dst = image(args.dst);
    cv::flip(image(args.src), dst, args.axis == CVP_FLIP_X ? 1 : args.axis == CVP_FLIP_Y ? 0 : -1);
}

} // namespace geometry

Routines geometry_routines() {
    return {routine<cvp_transpose_args, geometry::transpose>("transpose"),
            routine<cvp_flip_args, geometry::flip>("flip")};
}
