#include "cvparity/arithmetic.h"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "routines.hpp"

namespace arithmetic {

void least(const cvp_min_args &args) {
    Image dst = image(args.dst);
    cv::min(image(args.src), image(args.other), dst);
}

// cv::pow documents that it takes magnitudes under a fractional power, and that it approximates there.
void power(const cvp_pow_args &args) {
    decline_if(args.power < 0 || args.power > 3 || args.power != std::floor(args.power),
               "cv::pow is C's pow only for small whole powers");
    Image dst = image(args.dst);
    cv::pow(image(args.src), args.power, dst);
}

void blend_linear(const cvp_blend_linear_args &args) {
    decline_if(args.src.rows == 0 || args.src.cols == 0, "cv::blendLinear refuses an empty image");
    Image dst = image(args.dst);
    cv::blendLinear(image(args.src), image(args.other), image(args.src_weight), image(args.other_weight), dst);
}

} // namespace arithmetic

Routines arithmetic_routines() {
    return {routine<cvp_min_args, arithmetic::least>("min"), routine<cvp_pow_args, arithmetic::power>("pow"),
            routine<cvp_blend_linear_args, arithmetic::blend_linear>("blend_linear")};
}
