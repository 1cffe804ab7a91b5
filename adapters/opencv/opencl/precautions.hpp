#ifndef ADAPTERS_OPENCV_OPENCL_PRECAUTIONS_HPP
#define ADAPTERS_OPENCV_OPENCL_PRECAUTIONS_HPP

#include "plugin.hpp"

// Declines a valid call with which one of OpenCV's kernels could hang the device or read outside its buffers.
void take_precautions(const std::string &routine, const void *args);

#endif
