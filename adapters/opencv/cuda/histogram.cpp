#include "cvparity/histogram.h"

#include "results.hpp"
#include "session.hpp"

#ifdef WITH_CUDAIMGPROC
#include <opencv2/cudaimgproc.hpp>

namespace {

constexpr int64_t MOST_SHARED_BINS = int64_t{48} * 1024 / 4;

// OpenCV's u8 kernel reads words, and learns where they start from the view's column in its parent.
GpuMat within_aligned_parent(const cvp_mat &view) {
    decline_if(view.rows > 1 && view.pitch % 4 != 0, "OpenCV's histogram would fault on this pitch");
    const auto offset = static_cast<int>(reinterpret_cast<uintptr_t>(view.data) % 4);
    cvp_mat parent = view;
    parent.data = static_cast<uint8_t *>(view.data) - offset;
    parent.cols += offset;
    const GpuMat whole = gpu_mat(parent);
    return whole.colRange(offset, whole.cols);
}

// That kernel also counts the value `upper`, which lands past its shared memory.
void decline_beyond_shared_memory(const cvp_hist_even_args &args) {
    decline_if(args.histogram.cols > MOST_SHARED_BINS, "too many bins for the shared memory of OpenCV's kernel");
    decline_if(args.lower >= 0 && args.upper <= UINT8_MAX,
               "OpenCV would count the upper level outside its shared memory");
}

void hist_even(const cvp_hist_even_args &args, Session &session) {
    decline_if(is_empty(args.src), "OpenCV's kernels take no empty matrix");
    decline_if(args.src.rows * args.src.cols > INT_MAX, "OpenCV's counts are ints");
    decline_if((args.upper - args.lower) % args.histogram.cols != 0,
               "OpenCV's levels are whole, so its bins are even only if they divide the range");
    const bool own_kernel = args.src.type == CVP_U8;
    if (own_kernel)
        decline_beyond_shared_memory(args);
    const GpuMat src = own_kernel ? within_aligned_parent(args.src) : npp_image(args.src);
    GpuMat counts;
    cv::cuda::histEven(src, counts, static_cast<int>(args.histogram.cols), args.lower, args.upper, session.stream);
    check_cuda(store_counts(counts.ptr<int32_t>(), args.histogram, session.handle));
}

} // namespace

Routines histogram_routines() {
    return {routine<cvp_hist_even_args, hist_even>("hist_even")};
}
#else
Routines histogram_routines() {
    return {};
}
#endif
