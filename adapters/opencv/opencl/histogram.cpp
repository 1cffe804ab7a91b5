#include "cvparity/histogram.h"

#include <opencv2/imgproc.hpp>

#include "routines.hpp"

namespace histogram {

void hist_even(const cvp_hist_even_args &args) {
    const int bins = 256;
    decline_if(args.src.type != CVP_U8 || args.histogram.cols != bins || args.lower != 0 || args.upper != bins,
               "OpenCV's kernel has a bin for each value of u8");
    decline_if(args.src.rows * args.src.cols > 1 << 24, "cv::calcHist gives its counts as f32");
    Image counts;
    cv::calcHist(std::vector{image(args.src)}, {0}, cv::noArray(), counts, {bins}, {0, bins});
    const cv::Mat fetched = counts.getMat(cv::ACCESS_READ);
    std::copy_n(fetched.ptr<float>(), bins, row_of<int64_t>(args.histogram, 0));
}

} // namespace histogram

Routines histogram_routines() {
    return {routine<cvp_hist_even_args, histogram::hist_even>("hist_even")};
}
