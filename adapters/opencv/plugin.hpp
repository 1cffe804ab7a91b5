// What the plug-ins share: table rows made from typed functions, and exceptions turned into statuses.
#ifndef ADAPTERS_OPENCV_PLUGIN_HPP
#define ADAPTERS_OPENCV_PLUGIN_HPP

#include <functional>
#include <initializer_list>
#include <stdexcept>
#include <vector>

#include <opencv2/core.hpp>

#include "cvparity/backend.h"

using Routines = std::vector<cvp_backend_routine>;

// Ends a call with a status of the adapter's own.
struct Refusal : std::runtime_error {
    Refusal(cvp_code status_code, const char *message) : std::runtime_error(message), code(status_code) {}
    cvp_code code;
};

// For what OpenCV refuses or cannot safely be given. Never for what it gets wrong.
inline void decline_if(bool condition, const char *reason) {
    if (condition)
        throw Refusal(CVP_UNSUPPORTED, reason);
}

cvp_status status_of(const std::function<void()> &action);

// The same, for arguments that pass cvparity's validation.
cvp_status status_of_call(const cvp_call *call, const void *args, cvp_memory memory,
                          const std::function<void()> &action);

// `name` and `routines` must outlive the table.
cvp_backend backend_table(const char *name, cvp_memory memory, const Routines &routines);

Routines joined(std::initializer_list<Routines> families);

int opencv_type(const cvp_mat &view);

inline bool is_empty(const cvp_mat &view) {
    return view.rows == 0 || view.cols == 0;
}

inline bool is_given(const cvp_mat &view) {
    return view.type != CVP_TYPE_UNSET;
}

// A cv::Mat or a GpuMat over the view's own memory. OpenCV writes into one that has the result's size and type.
template <typename Matrix>
Matrix wrapped(const cvp_mat &view, int type) {
    decline_if(view.rows > INT_MAX || view.cols * view.channels > INT_MAX, "OpenCV's sizes are ints");
    const cv::Size size(static_cast<int>(view.cols), static_cast<int>(view.rows));
    return is_empty(view) ? Matrix(size, type) : Matrix(size, type, view.data, static_cast<size_t>(view.pitch));
}

inline cv::Mat mat(const cvp_mat &view) {
    return is_given(view) ? wrapped<cv::Mat>(view, opencv_type(view)) : cv::Mat();
}

inline cv::Scalar scalar(const double (&value)[4]) {
    return {value[0], value[1], value[2], value[3]};
}

#endif
