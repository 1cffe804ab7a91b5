#include "cvparity/filter.h"

#include "borders.hpp"
#include "session.hpp"

#ifdef WITH_CUDAFILTERS
#include <opencv2/cudafilters.hpp>

namespace {

using FilterObject = cv::Ptr<cv::cuda::Filter>;

template <typename Args>
void decline_unless_filterable(const Args &args, int64_t block_rows) {
    decline_unless_launchable(args.src, block_rows);
    decline_misaligned_pixels(gpu_mat(args.src));
    decline_misaligned_pixels(gpu_mat(args.dst));
}

// A new filter uploads its kernel on the default stream, for which the caller's stream does not wait.
FilterObject once_uploaded(FilterObject filter) {
    check_cuda(cudaStreamSynchronize(cudaStreamLegacy));
    return filter;
}

FilterObject new_box_filter(const cvp_box_filter_args &args, Session &) {
    const int type = opencv_type(args.src);
    decline_if((type != CV_8UC1 && type != CV_8UC4 && type != CV_32FC1) || args.dst.type != args.src.type,
               "OpenCV's box filter takes u8 of 1 or 4 channels and f32 of one, and keeps the depth");
    decline_unless_filterable(args, TRANSFORM_BLOCK_ROWS);
    cvp_mat extended = args.src; // the copy that OpenCV gives to NPP
    extended.rows += int64_t{2} * args.height;
    extended.pitch = (args.src.cols + int64_t{2} * args.width) * CV_ELEM_SIZE(type) + 512;
    decline_beyond_npp(extended);
    decline_beyond_npp(args.dst);
    return cv::cuda::createBoxFilter(type, type, {args.width, args.height}, {args.anchor_x, args.anchor_y},
                                     border_mode(args.border), border_constant(args.border_value, args.src));
}

FilterObject new_linear_filter(const cvp_filter2d_args &args, Session &session) {
    decline_if(args.src.type == CVP_S16 || args.src.channels == 3 || args.dst.type != args.src.type,
               "OpenCV's linear filter takes u8, u16 and f32 of 1 or 4 channels, and keeps the depth");
    decline_unless_filterable(args, 16);
    const int type = opencv_type(args.src);
    return once_uploaded(cv::cuda::createLinearFilter(type, type, downloaded(args.kernel, session),
                                                      {args.anchor_x, args.anchor_y}, border_mode(args.border),
                                                      border_constant(args.border_value, args.src)));
}

FilterObject new_separable_filter(const cvp_sep_filter2d_args &args, Session &session) {
    const bool has_constant = args.border_x == CVP_BORDER_CONSTANT || args.border_y == CVP_BORDER_CONSTANT;
    decline_if(has_constant && border_constant(args.border_value, args.src) != cv::Scalar(),
               "OpenCV's separable filter has no constant but 0");
    decline_unless_filterable(args, 8);
    return once_uploaded(cv::cuda::createSeparableLinearFilter(
        opencv_type(args.src), opencv_type(args.dst), downloaded(args.kernel_x, session),
        downloaded(args.kernel_y, session), {args.anchor_x, args.anchor_y}, border_mode(args.border_x),
        border_mode(args.border_y)));
}

template <typename Args>
void apply_filter(const Args &args, Session &session) {
    GpuMat dst = gpu_mat(args.dst);
    session.prepared_as<FilterObject>()->apply(gpu_mat(args.src), dst, session.stream);
}

template <typename Args, FilterObject (*create)(const Args &, Session &)>
cvp_backend_routine filter_routine(const char *name) {
    return prepared_routine<Args, create, apply_filter<Args>>(name);
}

} // namespace

Routines filter_routines() {
    return {filter_routine<cvp_box_filter_args, new_box_filter>("box_filter"),
            filter_routine<cvp_filter2d_args, new_linear_filter>("filter2d"),
            filter_routine<cvp_sep_filter2d_args, new_separable_filter>("sep_filter2d")};
}
#else
Routines filter_routines() {
    return {};
}
#endif
