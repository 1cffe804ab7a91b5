#include "cvparity/histogram.h"

#include <opencv2/imgproc.hpp>

#include "routines.hpp"

namespace histogram {

void hist_even(const cvp_hist_even_args &args) {
    decline_if(args.src.type == CVP_S16 || args.src.rows == 0 || args.src.cols == 0,
               "cv::calcHist takes neither s16 nor an empty image");
    decline_if(args.src.rows * args.src.cols > 1 << 24, "cv::calcHist gives its counts as f32");
    const cv::Mat src = mat(args.src);
    const int32_t channel = 0, bins = static_cast<int32_t>(args.histogram.cols);
    const float levels[] = {static_cast<float>(args.lower), static_cast<float>(args.upper)}, *ranges = levels;
    cv::Mat counts;
    cv::calcHist(&src, 1, &channel, cv::noArray(), counts, 1, &bins, &ranges);
    for (int32_t bin = 0; bin < bins; bin++)
        row_of<int64_t>(args.histogram, 0)[bin] = static_cast<int64_t>(counts.at<float>(bin));
}

} // namespace histogram

Routines histogram_routines() {
    return {routine<cvp_hist_even_args, histogram::hist_even>("hist_even")};
}
