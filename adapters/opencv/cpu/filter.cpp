#include "cvparity/filter.h"

#include <opencv2/imgproc.hpp>

#include "routines.hpp"

namespace filters {

int border_type(cvp_border border) {
    const int types[] = {cv::BORDER_CONSTANT, cv::BORDER_REPLICATE, cv::BORDER_REFLECT, cv::BORDER_REFLECT_101,
                         cv::BORDER_WRAP};
    return types[border - CVP_BORDER_CONSTANT];
}

// OpenCV's filters have one border for both axes, no wrap, and no constant but 0. For the rest the source becomes a
// view into an extended copy, which they read beyond the view.
template <typename Args>
cv::Mat source(const Args &args, cv::Size window, cvp_border border_x, cvp_border border_y) {
    cv::Mat src = mat(args.src);
    const cv::Scalar value = scalar(args.border_value);
    if (border_x == border_y && border_x != CVP_BORDER_WRAP &&
        (border_x != CVP_BORDER_CONSTANT || value == cv::Scalar()))
        return src;
    cv::Mat wide, extended;
    cv::copyMakeBorder(src, wide, 0, 0, window.width, window.width, border_type(border_x), value);
    cv::copyMakeBorder(wide, extended, window.height, window.height, 0, 0, border_type(border_y), value);
    return extended(cv::Rect(cv::Point(window), src.size()));
}

int native_border(cvp_border border) {
    return border_type(border == CVP_BORDER_WRAP ? CVP_BORDER_REPLICATE : border);
}

void box_filter(const cvp_box_filter_args &args) {
    if (is_empty(args.src))
        return;
    cv::Mat dst = mat(args.dst);
    const cv::Size window(args.width, args.height);
    cv::boxFilter(source(args, window, args.border, args.border), dst, dst.depth(), window,
                  {args.anchor_x, args.anchor_y}, true, native_border(args.border));
}

void filter2d(const cvp_filter2d_args &args) {
    if (is_empty(args.src))
        return;
    cv::Mat dst = mat(args.dst);
    const cv::Mat kernel = mat(args.kernel).clone();
    cv::filter2D(source(args, kernel.size(), args.border, args.border), dst, dst.depth(), kernel,
                 {args.anchor_x, args.anchor_y}, 0, native_border(args.border));
}

void sep_filter2d(const cvp_sep_filter2d_args &args) {
    if (is_empty(args.src))
        return;
    cv::Mat dst = mat(args.dst);
    const cv::Mat kernel_x = mat(args.kernel_x), kernel_y = mat(args.kernel_y);
    cv::sepFilter2D(source(args, {kernel_x.cols, kernel_y.cols}, args.border_x, args.border_y), dst, dst.depth(),
                    kernel_x, kernel_y, {args.anchor_x, args.anchor_y}, 0, native_border(args.border_x));
}

} // namespace filters

Routines filter_routines() {
    return {routine<cvp_box_filter_args, filters::box_filter>("box_filter"),
            routine<cvp_filter2d_args, filters::filter2d>("filter2d"),
            routine<cvp_sep_filter2d_args, filters::sep_filter2d>("sep_filter2d")};
}
