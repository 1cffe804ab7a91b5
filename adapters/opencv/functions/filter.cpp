#include "cvparity/filter.h"

#include <opencv2/imgproc.hpp>

#include "routines.hpp"

namespace filters {

int border_type(cvp_border border) {
    const int types[] = {cv::BORDER_CONSTANT, cv::BORDER_REPLICATE, cv::BORDER_REFLECT, cv::BORDER_REFLECT_101,
                         cv::BORDER_WRAP};
    return types[border - CVP_BORDER_CONSTANT];
}

struct Source {
    Image pixels;
    int border;
};

// OpenCV's filters have one border for both axes, no wrap, and no constant but 0. For the rest the source becomes a
// view into an extended copy, which they read beyond the view. They must not read beyond an operand in that way.
template <typename Args>
Source source(const Args &args, cv::Size window, cvp_border border_x, cvp_border border_y) {
    const Image src = image(args.src);
    const int isolated = src.isSubmatrix() ? cv::BORDER_ISOLATED : 0;
    const cv::Scalar value = scalar(args.border_value);
    if (border_x == border_y && border_x != CVP_BORDER_WRAP &&
        (border_x != CVP_BORDER_CONSTANT || value == cv::Scalar()))
        return {src, border_type(border_x) | isolated};
    Image wide, extended;
    cv::copyMakeBorder(src, wide, 0, 0, window.width, window.width, border_type(border_x) | isolated, value);
    cv::copyMakeBorder(wide, extended, window.height, window.height, 0, 0, border_type(border_y), value);
    return {extended(cv::Rect(cv::Point(window), src.size())),
            border_type(border_x == CVP_BORDER_WRAP ? CVP_BORDER_REPLICATE : border_x)};
}

void box_filter(const cvp_box_filter_args &args) {
    if (is_empty(args.src))
        return;
    Image dst = image(args.dst);
    const cv::Size window(args.width, args.height);
    const Source src = source(args, window, args.border, args.border);
    cv::boxFilter(src.pixels, dst, dst.depth(), window, {args.anchor_x, args.anchor_y}, true, src.border);
}

void filter2d(const cvp_filter2d_args &args) {
    if (is_empty(args.src))
        return;
    Image dst = image(args.dst);
    const cv::Mat kernel = taps(args.kernel).clone();
    const Source src = source(args, kernel.size(), args.border, args.border);
    cv::filter2D(src.pixels, dst, dst.depth(), kernel, {args.anchor_x, args.anchor_y}, 0, src.border);
}

void sep_filter2d(const cvp_sep_filter2d_args &args) {
    if (is_empty(args.src))
        return;
    Image dst = image(args.dst);
    const cv::Mat kernel_x = taps(args.kernel_x), kernel_y = taps(args.kernel_y);
    const Source src = source(args, {kernel_x.cols, kernel_y.cols}, args.border_x, args.border_y);
    cv::sepFilter2D(src.pixels, dst, dst.depth(), kernel_x, kernel_y, {args.anchor_x, args.anchor_y}, 0, src.border);
}

} // namespace filters

Routines filter_routines() {
    return {routine<cvp_box_filter_args, filters::box_filter>("box_filter"),
            routine<cvp_filter2d_args, filters::filter2d>("filter2d"),
            routine<cvp_sep_filter2d_args, filters::sep_filter2d>("sep_filter2d")};
}
