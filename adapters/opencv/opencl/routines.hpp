// The rows of the plug-in `opencv-opencl`, and what the files of functions/ need. cpu/routines.hpp has the same.
#ifndef ADAPTERS_OPENCV_OPENCL_ROUTINES_HPP
#define ADAPTERS_OPENCV_OPENCL_ROUTINES_HPP

#include "plugin.hpp"

using Image = cv::UMat;
constexpr bool RADIUS_INCLUDES_LIMIT = false;

// These are for use within a call. An operand that is not given is an empty image.
Image image(const cvp_mat &view);
cv::Mat taps(const cvp_mat &view);
cv::Mat on_host(const cvp_mat &view); // fetched in each call, since it is data
void *result_row(const cvp_mat &view, int64_t row);

// For an output that OpenCV gives on the host. It goes to the device as the call ends.
template <typename Value>
Value *row_of(const cvp_mat &view, int64_t row) {
    return static_cast<Value *>(result_row(view, row));
}

// For an operand that OpenCV reads on the host even when its kernels do the work.
Image shared_with_host(Image operand);

void convert_halves(const cvp_mat &src, const cvp_mat &dst);

cvp_status forget_operands(const cvp_call *call, const void *args);
cvp_status run_witnessed(const cvp_call *call, const void *args, const std::function<void()> &action);

template <typename Args, void (*run)(const Args &)>
cvp_backend_routine routine(const char *name) {
    cvp_backend_routine row = {};
    row.name = name;
    row.args_size = sizeof(Args);
    row.prepare = forget_operands;
    row.run = [](const cvp_call *call, const void *args) {
        return run_witnessed(call, args, [args] { run(*static_cast<const Args *>(args)); });
    };
    return row;
}

Routines match_routines();
Routines matrix_routines();
Routines reduce_routines();
Routines arithmetic_routines();
Routines histogram_routines();
Routines geometry_routines();
Routines pyramid_routines();
Routines filter_routines();
Routines remap_routines();
Routines frame_routines();
Routines template_routines();
Routines denoise_routines();

#endif
