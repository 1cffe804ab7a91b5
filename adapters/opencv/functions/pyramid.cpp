#include "cvparity/pyramid.h"

#include <opencv2/imgproc.hpp>

#include "routines.hpp"

namespace pyramid {

// An odd last row or column is left out, so that the area is exactly 2 x 2.
void build(const cvp_pyramid_build_args &args) {
    Image from = image(args.src);
    for (int32_t i = 0; i < args.count && from.rows > 1 && from.cols > 1; i++) {
        Image to = image(args.layers[i]);
        cv::resize(from(cv::Rect(0, 0, 2 * to.cols, 2 * to.rows)), to, to.size(), 0, 0, cv::INTER_AREA);
        from = to;
    }
}

} // namespace pyramid

Routines pyramid_routines() {
    return {routine<cvp_pyramid_build_args, pyramid::build>("pyramid_build")};
}
