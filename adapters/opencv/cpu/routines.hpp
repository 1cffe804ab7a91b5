// The rows of the plug-in `opencv`. A family's file has a function for each routine, and returns their rows.
#ifndef ADAPTERS_OPENCV_CPU_ROUTINES_HPP
#define ADAPTERS_OPENCV_CPU_ROUTINES_HPP

#include "plugin.hpp"

template <typename Args, void (*run)(const Args &)>
cvp_backend_routine routine(const char *name) {
    cvp_backend_routine row = {};
    row.name = name;
    row.args_size = sizeof(Args);
    row.run = [](const cvp_call *call, const void *args) {
        return status_of_call(call, args, CVP_HOST, [args] { run(*static_cast<const Args *>(args)); });
    };
    return row;
}

template <typename Value>
Value *row_of(const cvp_mat &view, int64_t row) {
    return reinterpret_cast<Value *>(static_cast<char *>(view.data) + row * view.pitch);
}

// What the files of functions/ need. opencl/routines.hpp has the same.
using Image = cv::Mat;
constexpr bool RADIUS_INCLUDES_LIMIT = true;

inline Image image(const cvp_mat &view) {
    return mat(view);
}

inline cv::Mat taps(const cvp_mat &view) {
    return mat(view);
}

inline cv::Mat on_host(const cvp_mat &view) {
    return mat(view);
}

inline Image shared_with_host(Image operand) {
    return operand;
}

// cv::convertFp16 is deprecated in favour of this.
inline void convert_halves(const cvp_mat &src, const cvp_mat &dst) {
    cv::Mat to = mat(dst);
    mat(src).convertTo(to, to.type());
}

Routines distance_routines();
Routines match_routines();
Routines pairs_routines();
Routines matrix_routines();
Routines reduce_routines();
Routines surf_routines();
Routines arithmetic_routines();
Routines histogram_routines();
Routines geometry_routines();
Routines pyramid_routines();
Routines filter_routines();
Routines remap_routines();
Routines frame_routines();
Routines connectivity_routines();
Routines template_routines();
Routines denoise_routines();
Routines cascade_routines();

#endif
