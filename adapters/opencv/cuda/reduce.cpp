#include "cvparity/reduce.h"

#include <opencv2/cudaarithm.hpp>

#include "results.hpp"
#include "session.hpp"

namespace {

GpuMat reduced_source(const cvp_mat &view) {
    decline_unless_launchable(view, 32);
    return gpu_mat(view);
}

template <void (*add_up)(cv::InputArray, cv::OutputArray, cv::InputArray, cv::cuda::Stream &)>
void channel_sums(const cvp_sum_args &args, Session &session) {
    const GpuMat src = reduced_source(args.src);
    decline_misaligned_pixels(src);
    GpuMat sums(1, 1, CV_64FC(src.channels()), args.sum.data);
    add_up(src, sums, gpu_mat(args.mask), session.stream);
}

cvp_type type_of_extremes(const cvp_mat &src) {
    return src.type == CVP_F32 || src.type == CVP_F64 ? src.type : CVP_S32;
}

void min_max(const cvp_min_max_args &args, Session &session) {
    GpuMat values;
    cv::cuda::findMinMax(reduced_source(args.src), values, gpu_mat(args.mask), session.stream);
    const FoundExtremes found = {values.data, values.elemSize(), type_of_extremes(args.src), nullptr, 0};
    check_cuda(store_extremes(found, args.values, {}, session.handle));
}

// `places` is a single column, and so continuous.
void min_max_loc(const cvp_min_max_loc_args &args, Session &session) {
    const GpuMat src = reduced_source(args.src);
    decline_if(args.src.rows * args.src.cols > INT_MAX, "OpenCV's locations are ints");
    GpuMat values, places;
    cv::cuda::findMinMaxLoc(src, values, places, gpu_mat(args.mask), session.stream);
    const FoundExtremes found = {values.data, values.step, type_of_extremes(args.src), places.ptr<int32_t>(), src.cols};
    check_cuda(store_extremes(found, args.values, args.locations, session.handle));
}

void count_non_zero(const cvp_count_non_zero_args &args, Session &session) {
    GpuMat count;
    cv::cuda::countNonZero(reduced_source(args.src), count, session.stream);
    check_cuda(store_counts(count.ptr<int32_t>(), args.count, session.handle));
}

void summed_areas(const cvp_integral_args &args, Session &session) {
    decline_if(is_empty(args.src), "OpenCV's kernels take no empty matrix");
    const GpuMat src = gpu_mat(args.src);
    decline_unless_integrable(src);
    GpuMat dst = gpu_mat(args.dst);
    cv::cuda::integral(src, dst, session.stream);
}

} // namespace

Routines reduce_routines() {
    return {routine<cvp_sum_args, channel_sums<cv::cuda::calcSum>>("sum"),
            routine<cvp_abs_sum_args, channel_sums<cv::cuda::calcAbsSum>>("abs_sum"),
            routine<cvp_sqr_sum_args, channel_sums<cv::cuda::calcSqrSum>>("sqr_sum"),
            routine<cvp_min_max_args, min_max>("min_max"),
            routine<cvp_min_max_loc_args, min_max_loc>("min_max_loc"),
            routine<cvp_count_non_zero_args, count_non_zero>("count_non_zero"),
            routine<cvp_integral_args, summed_areas>("integral")};
}
