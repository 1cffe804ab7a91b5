#include "cvparity/denoise.h"

#include "routines.hpp"

#ifdef WITH_PHOTO
#include <opencv2/photo.hpp>

namespace denoise {

void nl_means(const cvp_nl_means_args &args) {
    decline_if(is_empty(args.src), "OpenCV refuses an empty image");
    decline_if(args.h < 1e-18 || args.h > 1e18, "OpenCV squares h in f32");
    cv::fastNlMeansDenoising(image(args.src), image(args.dst), static_cast<float>(args.h), args.block, args.search);
}

} // namespace denoise

Routines denoise_routines() {
    return {routine<cvp_nl_means_args, denoise::nl_means>("nl_means")};
}
#else
Routines denoise_routines() {
    return {};
}
#endif
