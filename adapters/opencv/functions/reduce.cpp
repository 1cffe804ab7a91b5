#include "cvparity/reduce.h"

#include <opencv2/imgproc.hpp>

#include "routines.hpp"

namespace {

// cv::sum takes no mask, so it gets a copy that is zero elsewhere.
void plain_sum(const cvp_sum_args &args) {
    Image selected;
    if (is_empty(args.mask))
        selected = image(args.src);
    else
        image(args.src).copyTo(selected, image(args.mask));
    const cv::Scalar sums = cv::sum(selected);
    std::copy_n(sums.val, args.src.channels, row_of<double>(args.sum, 0));
}

// cv::norm adds all channels together, so it gets them one at a time.
template <int norm>
void sum_by_norm(const cvp_sum_args &args) {
    std::vector<Image> channels(static_cast<size_t>(args.src.channels), image(args.src));
    if (channels.size() > 1 && !is_empty(args.src))
        cv::split(image(args.src), channels = {});
    const Image mask = image(args.mask);
    // Its kernel takes an empty UMat for a mask.
    const cv::_InputArray selection = mask.empty() ? cv::_InputArray() : cv::_InputArray(mask);
    for (size_t i = 0; i < channels.size(); i++)
        row_of<double>(args.sum, 0)[i] = cv::norm(channels[i], norm, selection);
}

// Where all is NaN, OpenCV leaves its starting values, of which the minimum is the greater.
void find_extremes(const cvp_mat &src, const cvp_mat &mask, double *values, cv::Point *places) {
    cv::minMaxLoc(image(src), values, values + 1, places, places ? places + 1 : nullptr, image(mask));
    if (values[0] > values[1]) {
        values[0] = values[1] = 0;
        std::fill_n(places, places ? 2 : 0, cv::Point(-1, -1));
    }
}

void min_max(const cvp_min_max_args &args) {
    find_extremes(args.src, args.mask, row_of<double>(args.values, 0), nullptr);
}

void min_max_loc(const cvp_min_max_loc_args &args) {
    cv::Point places[2];
    find_extremes(args.src, args.mask, row_of<double>(args.values, 0), places);
    for (int64_t i = 0; i < 2; i++) {
        row_of<int64_t>(args.locations, i)[0] = places[i].x;
        row_of<int64_t>(args.locations, i)[1] = places[i].y;
    }
}

void count_non_zero(const cvp_count_non_zero_args &args) {
    *row_of<int64_t>(args.count, 0) = cv::countNonZero(image(args.src));
}

void summed_areas(const cvp_integral_args &args) {
    cv::integral(image(args.src), image(args.dst), CV_32S);
}

} // namespace

Routines reduce_routines() {
    return {routine<cvp_sum_args, plain_sum>("sum"),
            routine<cvp_abs_sum_args, sum_by_norm<cv::NORM_L1>>("abs_sum"),
            routine<cvp_sqr_sum_args, sum_by_norm<cv::NORM_L2SQR>>("sqr_sum"),
            routine<cvp_min_max_args, min_max>("min_max"),
            routine<cvp_min_max_loc_args, min_max_loc>("min_max_loc"),
            routine<cvp_count_non_zero_args, count_non_zero>("count_non_zero"),
            routine<cvp_integral_args, summed_areas>("integral")};
}
